import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { userIdOf } from "@/lib/core/access/actor";
import { stageData } from "@/lib/core/recipes/recipe";
import { listSome } from "@/lib/core/text/lists";
import { estimateTokens } from "@/lib/core/training-data/example";
import type { TrainingData } from "@/lib/features/lineage";
import { findTrainingData } from "@/lib/features/training-sets";
import { recordAudit } from "@/lib/platform/audit";
import { isLiveJob, startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { currentCheck, describeStop } from "./gate-check";
import { choiceOf } from "./list-data";
import { reservedWarnings } from "./reserved-documents";
import { dataCheck } from "./schemas";

const KIND = "check-training-data";

export type Starter = Parameters<typeof startJob>[1];

/** The id of the job that checks the data for this person: the one under way, or a new one. */
export async function startCheck(starter: Starter, data: TrainingData): Promise<string> {
  const input = choiceOf(data).data;
  const userId = userIdOf(starter.actor);
  const own = userId ? eq(jobs.createdBy, userId) : isNull(jobs.createdBy);
  return db().transaction(async (tx) => {
    const [live] = await tx
      .select()
      .from(jobs)
      .where(and(eq(jobs.kind, KIND), isLiveJob, own, eq(jobs.input, input)));
    if (live) return live.id;
    await recordAudit(tx, starter.actor, {
      action: "training-set.check",
      object: { id: input.id, name: data.name },
    });
    return (await startJob(tx, starter, KIND, input)).id;
  });
}

export const checkData = operation("training:manage")
  .route({
    method: "POST",
    path: "/training-data/checks",
    summary:
      "Check training data against today's tasks. While it says checking, follow the job and ask again",
  })
  .input(z.strictObject({ data: stageData }))
  .output(dataCheck)
  .handler(async ({ input, context }) => {
    const data = await findTrainingData(input.data);
    const check = await currentCheck(data);
    if (!check) return { state: "checking", jobId: await startCheck(context, data) };
    if (check.stopped > 0) return { state: "stopped", message: describeStop(data, check) };
    const { unchecked } = check.findings;
    const lacking = `Not checked, because their data is not here: ${listSome(unchecked)}.`;
    const warnings = [...(await reservedWarnings(data)), ...(unchecked.length > 0 ? [lacking] : [])];
    return { state: "passed", warnings, longestTokens: estimateTokens(check.longest) };
  });
