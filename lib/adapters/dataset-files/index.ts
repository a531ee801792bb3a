export { openDataset } from "./open-dataset";
export { type ImportOptions, type OpenedImport, openImport } from "./open-import";
export type { DatasetSource, OpenedSplit, OpenOptions } from "./source";
