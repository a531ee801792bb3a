import { exportLog } from "./export";
import { search } from "./search";

export const operations = { search, export: exportLog };
