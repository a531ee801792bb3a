export { checkWeights } from "./check-weights";
export { lastLines, run } from "./commands";
export { readFile, upload, writeFile } from "./files";
export { cancelByName, type JobPlace, readStates, submitOnce } from "./jobs";
