export { type AcceptedPair, readAcceptedPairs } from "./accepted-pairs";
export { findSynthesis, type Synthesis } from "./find-synthesis";
