export { downloadFile } from "./download-file";
export { withFileLock } from "./file-lock";
export { type HubFile, listFiles } from "./list-files";
export { type HubRepository, isRepositoryName, resolveRepository } from "./repository";
