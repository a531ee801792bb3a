import { and, eq, inArray, type SQL } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { answers, runs } from "@/db/schema/evaluations";
import { jobs } from "@/db/schema/jobs";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { isLive } from "@/lib/core/jobs/progress";
import { recordAudit } from "@/lib/platform/audit";
import { refuseIfReferenced } from "@/lib/platform/dependents";
import { isLiveJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { requireControl } from "./control-evaluation";
import { EVALUATE, inputOf } from "./plan-input";
import { byId, mayDelete } from "./read-evaluations";
import { findRun } from "./runs";
import { deleteUnusedPrompts } from "./unused-prompts";

async function requireOwn(actor: Actor, id: string): Promise<void> {
  if (!mayDelete(actor, await requireControl(actor, id)))
    throw new Refusal("forbidden", "Only whoever started an evaluation can delete it or its runs.");
}

async function deleteRuns(tx: Database, evaluationId: string, which?: SQL) {
  const [job] = await tx.select().from(jobs).where(eq(jobs.id, evaluationId)).for("update");
  if (job && isLive(job.status))
    throw new Refusal("conflict", "This evaluation has not ended. Cancel it first.");
  // The runs go first: a step that is still writing answers then fails, or has committed them already.
  const gone = await tx
    .delete(runs)
    .where(and(eq(runs.evaluationId, evaluationId), which))
    .returning({ id: runs.id, promptSetId: runs.promptSetId });
  const ids = gone.map(({ id }) => id);
  const live = await tx
    .select()
    .from(jobs)
    .where(and(eq(jobs.kind, EVALUATE), isLiveJob));
  if (live.some((other) => inputOf(other).rescores?.some((id) => ids.includes(id))))
    throw new Refusal(
      "conflict",
      "A repaired task is being rescored from these answers. Wait for that to end.",
    );
  await tx.delete(answers).where(inArray(answers.runId, ids));
  return { ids, promptSetIds: gone.map(({ promptSetId }) => promptSetId) };
}

export const deleteEvaluation = operation("evaluations:run")
  .route({ method: "DELETE", path: "/evaluations/{id}", summary: "Delete your evaluation, with its answers" })
  .input(byId)
  .output(byId)
  .handler(async ({ input: { id }, context: { actor } }) => {
    await requireOwn(actor, id);
    const deleting = db().transaction(async (tx) => {
      const gone = await deleteRuns(tx, id);
      await tx.delete(jobs).where(eq(jobs.id, id));
      await recordAudit(tx, actor, {
        action: "evaluation.delete",
        object: { id },
        details: { runs: gone.ids },
      });
      return gone;
    });
    await deleteUnusedPrompts((await deleting.catch(refuseIfReferenced)).promptSetIds);
    return { id };
  });

const byRun = z.object({ id: z.int32() });

export const deleteRun = operation("evaluations:run")
  .route({ method: "DELETE", path: "/runs/{id}", summary: "Delete one run of your evaluation" })
  .input(byRun)
  .output(byRun)
  .handler(async ({ input: { id }, context: { actor } }) => {
    const { run, model, task } = await findRun(actor, id);
    await requireOwn(actor, run.evaluationId);
    const deleting = db().transaction(async (tx) => {
      await deleteRuns(tx, run.evaluationId, eq(runs.id, id));
      if ((await tx.$count(runs, eq(runs.evaluationId, run.evaluationId))) === 0)
        throw new Refusal("conflict", "This is the evaluation's only run. Delete the evaluation instead.");
      const details = { run: id, model: model.name, task: task.definition.name };
      await recordAudit(tx, actor, { action: "run.delete", object: { id: run.evaluationId }, details });
    });
    await deleting.catch(refuseIfReferenced);
    await deleteUnusedPrompts([run.promptSetId]);
    return { id };
  });
