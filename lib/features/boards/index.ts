import { create, remove, update } from "./change-board";
import { choices } from "./choices";
import { exportBoard } from "./export-board";
import { handOver } from "./hand-over";
import { runMissing } from "./run-missing";
import { allResults, get, list } from "./view-board";

export { findBoard } from "./audience";
export { enterModel, lackingRuns } from "./enter-model";

export const operations = {
  list,
  get,
  allResults,
  choices,
  create,
  update,
  remove,
  handOver,
  export: exportBoard,
  runMissing,
};
