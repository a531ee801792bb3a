import { eq } from "drizzle-orm";
import { runs } from "@/db/schema/evaluations";
import { checkOverlaps } from "@/lib/features/lineage";
import type { JobKind } from "@/lib/platform/jobs/job-kind";
import { evaluateModel } from "./evaluate-model";
import { planEvaluation } from "./plan-evaluation";
import { inputOf } from "./plan-input";
import { planRescoring } from "./plan-rescoring";

/** One batch for each model, which goes through that model's runs in turn. */
export const evaluationJob: JobKind = {
  async plan(context) {
    const plan = await (inputOf(context.job).rescores ? planRescoring(context) : planEvaluation(context));
    await checkOverlaps(context, eq(runs.evaluationId, context.job.id));
    return plan;
  },
  step: evaluateModel,
};
