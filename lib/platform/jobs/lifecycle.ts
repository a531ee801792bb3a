import { and, eq, inArray, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { Refusal, type RefusalCode } from "@/lib/core/errors";
import { LIVE_STATUSES } from "@/lib/core/jobs/progress";
import type { Job } from "./job-kind";
import { isWhole } from "./parts";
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
    .set({ ticket: sql`${jobBatches.ticket} + 1`, pauseReason: null, crashes: 0, workedSeconds: 0 })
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

/** Ends a live job before its time, with the jobs that it started. */
async function endEarly(tx: Database, id: string, how: Pick<Job, "status" | "message" | "failureCode">) {
  const ended = await tx
    .update(jobs)
    .set({ ...how, finishedAt: sql`now()`, cleanUpAt: sql`now()` })
    .where(and(eq(jobs.id, id), isLiveJob))
    .returning({ id: jobs.id });
  if (ended.length === 0) return false;
  for (const child of await tx.select({ id: jobs.id }).from(jobs).where(eq(jobs.parentId, id)))
    await cancelJob(tx, child.id);
  return true;
}

/** False if the job had ended already. Its steps notice within a second and keep what they have. */
export function cancelJob(tx: Database, id: string): Promise<boolean> {
  return endEarly(tx, id, { status: "cancelled", message: null, failureCode: null });
}

export function failJob(tx: Database, id: string, message: string, code?: RefusalCode): Promise<boolean> {
  return endEarly(tx, id, { status: "failed", message, failureCode: code ?? null });
}

export function withJobLocked<Result>(id: string, work: (tx: Database) => Promise<Result>): Promise<Result> {
  return db().transaction(async (tx) => {
    await tx.select({ id: jobs.id }).from(jobs).where(eq(jobs.id, id)).for("no key update");
    return work(tx);
  });
}

/** The job that `parent` knows by `name`, as it is now. Only the first call runs `start`, whatever is cut off. */
export function childJob(
  parent: Job,
  name: string,
  start: (tx: Database, starter: { attendsJobs: boolean }) => Promise<{ id: string }>,
): Promise<Job> {
  return withJobLocked(parent.id, async (tx) => {
    const [known] = await tx
      .select()
      .from(jobs)
      .where(and(eq(jobs.parentId, parent.id), eq(jobs.childName, name)));
    if (known) return known;
    const [live] = await tx
      .select()
      .from(jobs)
      .where(and(eq(jobs.id, parent.id), isLiveJob));
    if (!live) throw new Refusal("conflict", "The job has ended.");
    const { id } = await start(tx, { attendsJobs: live.attended });
    const link = { parentId: parent.id, childName: name, createdBy: parent.createdBy };
    return only(await tx.update(jobs).set(link).where(eq(jobs.id, id)).returning());
  });
}

/** Takes a job up where it stopped, and runs the finished batches named in `reopen` again. */
export async function resumeJob(tx: Database, starter: Starter, id: string, reopen: string[]): Promise<void> {
  const fresh = {
    message: null,
    failureCode: null,
    finishedAt: null,
    cleanUpAt: null,
    resumedAt: sql`now()`,
  };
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
    .where(and(eq(jobBatches.jobId, id), inArray(jobBatches.key, reopen), isWhole(tx, id)));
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
