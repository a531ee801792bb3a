import { uploadOperation } from "@/lib/features/files";
import { buildSet, deleteSet } from "./change-sets";
import { exportSet } from "./export-set";
import { importData } from "./import-data";
import { listSources } from "./list-sources";
import { getSet, listRows, listSets, watchSet } from "./read-sets";

export { axolotlLines, readSetRows } from "./export-set";
export { importDataJob } from "./import-data";
export { findBuiltSet } from "./read-sets";

export const loadBuildJob = async () => (await import("./build-job")).buildJob;

export const operations = {
  list: listSets,
  get: getSet,
  watch: watchSet,
  rows: listRows,
  build: buildSet,
  delete: deleteSet,
  export: exportSet,
  sources: listSources,
  upload: uploadOperation("training:manage", "/training-uploads"),
  importData,
};
