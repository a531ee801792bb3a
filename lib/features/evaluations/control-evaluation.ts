import { and, eq, inArray, ne, sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { answers, runs } from "@/db/schema/evaluations";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { UNANSWERED_STATES } from "@/lib/core/runs/states";
import { recordAudit } from "@/lib/platform/audit";
import { advanceJob, cancelJob, resumeJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { byId, findEvaluation } from "./read-evaluations";
import { findRuns } from "./runs";

const done = z.object({ id: z.uuid() });

/** Whoever started an evaluation may steer it, and so may anyone who may see all its scores. */
export async function requireControl(actor: Actor, id: string) {
  const job = await findEvaluation(actor, id);
  const own = eq(runs.evaluationId, id);
  const startedIt = actor.kind === "user" && job.createdBy === actor.id;
  if (!startedIt && (await findRuns(actor, own)).length < (await db().$count(runs, own))) {
    throw new Refusal("forbidden", "This evaluation has close-hold tasks whose scores you may not see.");
  }
  return job;
}

async function forgetUnanswered(tx: Database, id: string): Promise<void> {
  const flawed = and(eq(runs.evaluationId, id), sql`${runs.unanswered} > 0`);
  let forgotten = 0;
  for (const run of await tx.select({ id: runs.id }).from(runs).where(flawed).for("no key update")) {
    const failed = and(eq(answers.runId, run.id), inArray(answers.state, [...UNANSWERED_STATES]));
    const { count } = (await tx.delete(answers).where(failed)) as unknown as { count: number };
    const reopened = {
      status: "unfinished",
      summary: null,
      finishedAt: null,
      answeredThrough: null,
    } as const;
    await tx
      .update(runs)
      .set({ ...reopened, done: sql`${runs.done} - ${count}`, unanswered: 0 })
      .where(eq(runs.id, run.id));
    forgotten += count;
  }
  await advanceJob(tx, id, -forgotten);
}

function takeUp(action: "resume" | "retry-errors", summary: string) {
  return operation("evaluations:run")
    .route({ method: "POST", path: `/evaluations/{id}/${action}`, summary })
    .input(byId)
    .output(done)
    .handler(async ({ input: { id }, context }) => {
      const job = await requireControl(context.actor, id);
      await db().transaction(async (tx) => {
        if (action === "retry-errors") await forgetUnanswered(tx, id);
        const open = and(
          eq(runs.evaluationId, id),
          ne(runs.status, "completed"),
          ne(runs.status, "incomplete"),
        );
        const reopened = await tx
          .update(runs)
          .set({ status: "unfinished", problem: null })
          .where(open)
          .returning({ modelId: runs.modelId });
        if (job.status === "completed" && reopened.length === 0) return;
        await resumeJob(
          tx,
          context,
          id,
          reopened.map(({ modelId }) => modelId),
        );
        await recordAudit(tx, context.actor, { action: `evaluation.${action}`, object: { id } });
      });
      return { id };
    });
}

export const resumeEvaluation = takeUp("resume", "Go on with a cancelled, failed or paused evaluation");
export const retryErrors = takeUp("retry-errors", "Go on, and ask again each question that got no reply");

export const cancelEvaluation = operation("evaluations:run")
  .route({
    method: "POST",
    path: "/evaluations/{id}/cancel",
    summary: "Cancel an evaluation, keeping its answers",
  })
  .input(byId)
  .output(done)
  .handler(async ({ input: { id }, context: { actor } }) => {
    await requireControl(actor, id);
    await db().transaction(async (tx) => {
      if (await cancelJob(tx, id))
        await recordAudit(tx, actor, { action: "evaluation.cancel", object: { id } });
    });
    return { id };
  });
