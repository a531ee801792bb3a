export { openDataset } from "./open-dataset";
export { type ImportOptions, type OpenedImport, openImport, readBank, unanswered } from "./open-import";
export type { DatasetSource, OpenedDataset, OpenedSplit, OpenOptions, Progress } from "./source";
