export { checkWeights } from "./check-weights";
export { lastLines, type RunOptions, run } from "./commands";
export {
  type ReadOptions,
  readFile,
  type UploadOptions,
  type UploadSource,
  upload,
  writeFile,
} from "./files";
export { cancelByName, type JobPlace, readStates, submitOnce } from "./jobs";
