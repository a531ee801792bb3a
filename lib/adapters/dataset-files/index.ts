export { openDataset } from "./open-dataset";
export { type ImportOptions, type OpenedImport, openImport, readBank } from "./open-import";
export { unanswered } from "./settled-bank";
export type { DatasetSource, OpenedDataset, OpenedSplit, OpenOptions, Progress } from "./source";
