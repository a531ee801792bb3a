import { exportAnswers } from "./export-answers";
import { listAnswers } from "./list-answers";

export { readAnswers } from "./read-answers";

export const operations = { list: listAnswers, export: exportAnswers };
