import { changedQuestions } from "./changed-questions";
import { compare } from "./compare";

export const operations = { compare, questions: changedQuestions };
