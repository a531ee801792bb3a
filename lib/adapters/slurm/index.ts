export { checkWeights } from "./check-weights";
export { lastLines, run } from "./commands";
export { clearWay } from "./dead-ends";
export { readFile, upload, writeFile } from "./files";
export { cancelByName, type JobPlace, readStates, submitOnce } from "./jobs";
