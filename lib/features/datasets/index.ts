export {
  type Dataset,
  type DatasetRight,
  hasDatasetRight,
  holdsDatasetRight,
  ownsDataset,
  requireDatasetRight,
} from "./access";
export { recordExposure, revealQuestions } from "./exposure";
export { hashOf, type SplitSource, storeVersion } from "./store-version";
export { type DatasetVersion, findVersion, latestVersion, readRows, type StoredData } from "./versions";
