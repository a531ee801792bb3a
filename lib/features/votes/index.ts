import { cast, correct } from "./cast-vote";
import * as preferences from "./preferences";
import { readRatings } from "./read-ratings";

export const operations = { cast, correct, ratings: readRatings, ...preferences };
