import { eq } from "drizzle-orm";
import { runs } from "@/db/schema/evaluations";
import { isPassing } from "@/lib/core/inference/failure";
import { checkOverlaps } from "@/lib/features/lineage";
import type { JobKind } from "@/lib/platform/jobs/job-kind";
import { evaluateModel } from "./evaluate-model";
import { planEvaluation } from "./plan-evaluation";
import { inputOf } from "./plan-input";
import { planRescoring } from "./plan-rescoring";

/** Choosing a task's method asks the model's tokenizer, whose server may be away. */
function waitForServer(error: Error): { paused: string } {
  if (!isPassing(error.cause)) throw error;
  return { paused: error.message };
}

/** One batch for each model, which goes through that model's runs in turn. */
export const evaluationJob: JobKind = {
  async plan(context) {
    const planning = inputOf(context.job).rescores ? planRescoring(context) : planEvaluation(context);
    const plan = await planning.catch(waitForServer);
    if ("paused" in plan) return plan;
    await checkOverlaps(context, eq(runs.evaluationId, context.job.id));
    return plan;
  },
  step: evaluateModel,
};
