export { openDataset } from "./open-dataset";
export type { DatasetSource, OpenedDataset, OpenedSplit, OpenOptions, Progress } from "./source";
