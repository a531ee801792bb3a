import type { JobKind } from "@/lib/platform/jobs/job-kind";
import { evaluateModel } from "./evaluate-model";
import { planEvaluation } from "./plan-evaluation";
import { inputOf } from "./plan-input";
import { planRescoring } from "./plan-rescoring";

/** One batch for each model, which goes through that model's runs in turn. */
export const evaluationJob: JobKind = {
  plan: (context) => (inputOf(context.job).rescores ? planRescoring(context) : planEvaluation(context)),
  step: evaluateModel,
};
