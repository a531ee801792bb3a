import type { JobKind } from "@/lib/platform/jobs/job-kind";
import { evaluateModel } from "./evaluate-model";
import { planEvaluation } from "./plan-evaluation";

/** One batch for each model, which goes through that model's runs in turn. */
export const evaluationJob: JobKind = { plan: planEvaluation, step: evaluateModel };
