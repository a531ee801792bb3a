import { declare, get } from "./model-lineage";

export { bequeathLineage } from "./ancestry";
export { countingDrawnOn, noteDocuments } from "./documents";
export { withMarks } from "./marks";
export { checkOverlaps, overlapJob, queueOverlapCheck } from "./overlap-job";
export { holdTrainingData, recordLineage, releaseTrainingData } from "./record-lineage";
export {
  asTrainingData,
  describeVersion,
  readTrainingRows,
  type TrainingData,
  visitRows,
} from "./training-rows";

export const operations = { get, declare };
