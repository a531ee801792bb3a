import { deleteDataset, markDataset } from "./change-dataset";
import { deleteTrainingData, deleteVersion } from "./delete-data";
import { exportDataset } from "./export-dataset";
import { listRows } from "./list-rows";
import { getDataset, listDatasets } from "./read-datasets";
import { readExposure } from "./read-exposure";
import { handOver, readRights, setRight } from "./rights";

export {
  type Dataset,
  type DatasetRight,
  hasDatasetRight,
  holdsDatasetRight,
  isOwner,
  ownsDataset,
  requireDatasetRight,
  whileRightHolds,
} from "./access";
export { deleteContents, removeDataset } from "./change-dataset";
export { recordExposure, revealQuestions } from "./exposure";
export { findOwnDataset, requireSplit } from "./find-dataset";
export { asRepaired, matchRows, storeRepair } from "./store-repair";
export { hashOf, type SplitSource, storeVersion } from "./store-version";
export { type DatasetVersion, findVersion, latestVersion, readRows, type StoredData } from "./versions";

export const operations = {
  list: listDatasets,
  get: getDataset,
  rows: listRows,
  export: exportDataset,
  mark: markDataset,
  delete: deleteDataset,
  deleteVersion,
  deleteTrainingData,
  rights: readRights,
  setRight,
  handOver,
  exposure: readExposure,
};
