import * as controls from "./control-synthesis";
import { get, list, sources, watch } from "./read-syntheses";
import { exportPairs, listPairs, reviewPair } from "./review-pairs";
import { start, startTrial } from "./start-synthesis";

export { readAcceptedPairs } from "./accepted-pairs";
export type { Team } from "./authors";
export { findSynthesis } from "./find-synthesis";
export { originOf } from "./source";
export { modelFor } from "./start-synthesis";

/** For any job in which one model writes and another judges. It brings the inference adapters with it. */
export const loadAuthors = async () => ({
  ...(await import("./authors")),
  ...(await import("./watch-turn")),
  FailedRequest: (await import("./model-pool")).FailedRequest,
});

export const loadSynthesisJob = async () => (await import("./synthesis-job")).synthesisJob;

export const operations = {
  ...{ start, startTrial, list, get, watch, sources },
  ...controls,
  ...{ pairs: listPairs, review: reviewPair, export: exportPairs },
};
