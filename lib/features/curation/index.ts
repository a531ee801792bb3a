import { cancelCuration } from "./cancel-curation";
import { deleteCuration } from "./delete-curation";
import { getCuration, listCurations, watchCuration } from "./read-curations";
import { describeSource } from "./source";
import { startCuration } from "./start-curation";

export { BLOCK_ROWS } from "./stored-embeddings";

export const loadCurationJob = async () => (await import("./curation-job")).curationJob;

export const operations = {
  list: listCurations,
  source: describeSource,
  start: startCuration,
  get: getCuration,
  watch: watchCuration,
  cancel: cancelCuration,
  delete: deleteCuration,
};
