import * as controls from "./control-synthesis";
import { get, list, sources, watch } from "./read-syntheses";
import { exportPairs, listPairs, reviewPair } from "./review-pairs";
import { start, startTrial } from "./start-synthesis";

export { type AcceptedPair, readAcceptedPairs } from "./accepted-pairs";
export { findSynthesis, type Synthesis } from "./find-synthesis";

export const loadSynthesisJob = async () => (await import("./synthesis-job")).synthesisJob;

export const operations = {
  ...{ start, startTrial, list, get, watch, sources },
  ...controls,
  ...{ pairs: listPairs, review: reviewPair, export: exportPairs },
};
