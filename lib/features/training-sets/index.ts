import { uploadOperation } from "@/lib/features/files";
import { buildSet, cancelBuild, deleteSet } from "./change-sets";
import { cleanSet } from "./clean-set";
import { exportSet } from "./export-set";
import { importData } from "./import-data";
import { listSources } from "./list-sources";
import { getSet, listRows, listSets, watchSet } from "./read-sets";

export { axolotlLines } from "./export-set";
export { findTrainingData, isPreferenceData } from "./find-data";
export { gateFingerprint, openGate } from "./gate";
export { importDataJob } from "./import-data";

export const loadBuildJob = async () => (await import("./build-job")).buildJob;

export const operations = {
  list: listSets,
  get: getSet,
  watch: watchSet,
  rows: listRows,
  build: buildSet,
  cancel: cancelBuild,
  clean: cleanSet,
  delete: deleteSet,
  export: exportSet,
  sources: listSources,
  upload: uploadOperation("training:manage", "/training-uploads"),
  importData,
};
