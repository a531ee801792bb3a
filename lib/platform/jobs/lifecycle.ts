import { and, eq, inArray, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { only } from "@/db/rows";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { LIVE_STATUSES } from "@/lib/core/jobs/progress";
import type { Job } from "./job-kind";
import { enqueue } from "./queue";

/** Every job's first batch, which works out the others. */
export const PLAN = "plan";

export const isLiveJob = inArray(jobs.status, [...LIVE_STATUSES]);

interface Starter {
  actor: Actor;
  attendsJobs?: boolean;
}

/** Voids the queue's older messages for the job's unfinished batches, and sends new ones. */
export async function dispatch(tx: Database, job: Job): Promise<void> {
  const batches = await tx
    .update(jobBatches)
    .set({ ticket: sql`${jobBatches.ticket} + 1`, pauseReason: null, crashes: 0 })
    .where(and(eq(jobBatches.jobId, job.id), eq(jobBatches.finished, false)))
    .returning();
  if (!job.attended) for (const batch of batches) await enqueue(tx, batch);
}

export async function startJob(tx: Database, starter: Starter, kind: string, input: unknown): Promise<Job> {
  const attended = starter.attendsJobs ?? false;
  const values = { kind, input, attended, createdBy: userIdOf(starter.actor), stage: "Starting" };
  const job = only(await tx.insert(jobs).values(values).returning());
  await tx.insert(jobBatches).values({ jobId: job.id, key: PLAN });
  await dispatch(tx, job);
  return job;
}

/** False if the job had ended already. Its steps notice within a second and keep what they have. */
export async function cancelJob(tx: Database, id: string): Promise<boolean> {
  const cancelled = await tx
    .update(jobs)
    .set({ status: "cancelled", message: null, finishedAt: sql`now()` })
    .where(and(eq(jobs.id, id), isLiveJob))
    .returning({ id: jobs.id });
  return cancelled.length > 0;
}

/** Takes a job up where it stopped, and runs the finished batches named in `reopen` again. */
export async function resumeJob(tx: Database, starter: Starter, id: string, reopen: string[]): Promise<void> {
  const fresh = { message: null, failureCode: null, finishedAt: null, resumedAt: sql`now()` };
  const job = only(
    await tx
      .update(jobs)
      .set({ ...fresh, status: "queued", attended: starter.attendsJobs ?? false })
      .where(eq(jobs.id, id))
      .returning(),
  );
  await tx
    .update(jobBatches)
    .set({ finished: false })
    .where(and(eq(jobBatches.jobId, id), inArray(jobBatches.key, reopen)));
  await dispatch(tx, job);
  await settleStatus(tx, id);
}

/** Derives a live job's status from its batches. Call it with the job's row locked. */
export async function settleStatus(tx: Database, id: string): Promise<void> {
  const open = await tx
    .select({ pauseReason: jobBatches.pauseReason })
    .from(jobBatches)
    .where(and(eq(jobBatches.jobId, id), eq(jobBatches.finished, false)));
  const reasons = open.flatMap((batch) => batch.pauseReason ?? []);
  const waiting = reasons.length === open.length;
  await tx
    .update(jobs)
    .set({
      status: open.length === 0 ? "completed" : waiting ? "paused" : "running",
      message: [...new Set(reasons)].join(" ") || null,
      finishedAt: open.length === 0 ? sql`now()` : null,
    })
    .where(and(eq(jobs.id, id), isLiveJob));
}

/** Call it in the transaction that stores the results, so that the count is never ahead of them. */
export async function advanceJob(tx: Database, id: string, units: number): Promise<void> {
  await tx
    .update(jobs)
    .set({ done: sql`${jobs.done} + ${units}` })
    .where(eq(jobs.id, id));
}

/** False if the job has ended meanwhile: the caller then rolls back what it made, with `tx`. */
export async function storeJobResult(tx: Database, id: string, result: unknown): Promise<boolean> {
  const kept = await tx
    .update(jobs)
    .set({ result })
    .where(and(eq(jobs.id, id), isLiveJob))
    .returning({ id: jobs.id });
  return kept.length > 0;
}
