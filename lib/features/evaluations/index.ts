import { cancelEvaluation, resumeEvaluation, retryErrors } from "./control-evaluation";
import { deleteEvaluation, deleteRun } from "./delete-evaluation";
import { listEvaluations } from "./list-evaluations";
import { previewEvaluation } from "./preview-evaluation";
import { getEvaluation, watchEvaluation } from "./read-evaluations";
import { listCorpora } from "./retrieval";
import { startEvaluation } from "./start-evaluation";

export { findEvaluation, mayDelete } from "./read-evaluations";
export { describeRun, type FoundRun, findRun, findRuns, mayFollow, withTheirData } from "./runs";
export { freezeEvaluation, queueEvaluation } from "./start-evaluation";
export { findRescorings, startRescoring } from "./start-rescoring";
export { readOutcomes } from "./stored-outcomes";
export { deleteUnusedPrompts } from "./unused-prompts";

export const loadEvaluationJob = async () => (await import("./evaluation-job")).evaluationJob;

export const operations = {
  list: listEvaluations,
  preview: previewEvaluation,
  corpora: listCorpora,
  start: startEvaluation,
  get: getEvaluation,
  watch: watchEvaluation,
  cancel: cancelEvaluation,
  resume: resumeEvaluation,
  retryErrors,
  delete: deleteEvaluation,
  deleteRun,
};
