import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, lt, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { isLocked, withLocks } from "@/lib/platform/locks";
import { outsideTrouble } from "@/lib/platform/outside-trouble";
import { cleanUpAfter } from "./clean-up";
import type { JobKinds } from "./job-kind";
import { dispatch, isLiveJob } from "./lifecycle";
import { PAUSE_SECONDS, runBatch } from "./run-batch";

const attendance = (jobId: string) => `attending ${jobId}`;

function openBatches(jobId: string, key?: string) {
  const open = and(eq(jobs.id, jobId), eq(jobBatches.finished, false), isLiveJob);
  return db()
    .select({ jobId: jobBatches.jobId, key: jobBatches.key, ticket: jobBatches.ticket })
    .from(jobBatches)
    .innerJoin(jobs, eq(jobs.id, jobBatches.jobId))
    .where(and(open, key === undefined ? undefined : eq(jobBatches.key, key)));
}

/** Tries again for as long as the database is away or its disk is full. Undefined once `stop` aborts. */
async function patiently<Result>(
  work: () => Promise<Result>,
  stop: AbortSignal,
): Promise<Result | undefined> {
  while (!stop.aborted) {
    try {
      return await work();
    } catch (error) {
      if (!stop.aborted && !outsideTrouble(error)) throw error;
      await sleep(PAUSE_SECONDS * 1000, undefined, { signal: stop }).catch(() => {});
    }
  }
}

/** Waits out the delay between two steps, or less if the job ends meanwhile. */
async function rest(jobId: string, key: string, seconds: number, stop: AbortSignal): Promise<void> {
  for (const until = Date.now() + seconds * 1000; Date.now() < until && !stop.aborted; ) {
    await sleep(Math.min(500, until - Date.now()), undefined, { signal: stop }).catch(() => {});
    const open = await openBatches(jobId, key).catch(() => undefined);
    if (open?.length === 0) return;
  }
}

/** Runs a job in this process until it ends or `stop` aborts: a command needs no worker and no queue. */
export async function attendJob(kinds: JobKinds, jobId: string, stop: AbortSignal): Promise<void> {
  const children = new Map<string, Promise<void>>();
  async function attendChildren() {
    const own = and(eq(jobs.parentId, jobId), eq(jobs.attended, true), isLiveJob);
    for (const { id } of await db().select({ id: jobs.id }).from(jobs).where(own)) {
      // One that loses the database is taken up again after its parent's next step.
      if (!children.has(id))
        children.set(
          id,
          attendJob(kinds, id, stop)
            .catch(() => {})
            .finally(() => children.delete(id)),
        );
    }
  }

  async function step(key: string): Promise<number | undefined> {
    const [message] = await openBatches(jobId, key);
    const delay = message && (await runBatch(kinds, message, stop));
    if (message) await attendChildren();
    return delay;
  }

  async function finishBatch(key: string, lockLost: AbortSignal): Promise<void> {
    while (!stop.aborted && !lockLost.aborted) {
      const delay = await patiently(() => step(key), stop);
      if (delay === undefined) return;
      await rest(jobId, key, delay, stop);
    }
  }

  async function attend(lockLost: AbortSignal): Promise<boolean> {
    while (!stop.aborted && !lockLost.aborted) {
      const batches = await openBatches(jobId);
      if (batches.length === 0) break;
      await Promise.all(batches.map(({ key }) => finishBatch(key, lockLost)));
    }
    return !lockLost.aborted;
  }

  // After a restart of the database the lock is taken again, or a worker would adopt the job.
  while (!(await patiently(() => withLocks([attendance(jobId)], attend), stop)) && !stop.aborted);
  await Promise.all(children.values());
  if (!stop.aborted) await cleanUpAfter(kinds, jobId, stop);
}

/** Hands to the queue each job whose command has died. */
export async function adoptOrphanedJobs(): Promise<void> {
  // A command takes its lock just after it starts the job.
  const attended = and(
    eq(jobs.attended, true),
    isLiveJob,
    lt(jobs.resumedAt, sql`now() - interval '5 seconds'`),
  );
  for (const { id } of await db().select({ id: jobs.id }).from(jobs).where(attended)) {
    if (await isLocked(attendance(id))) continue;
    await db().transaction(async (tx) => {
      const [job] = await tx
        .update(jobs)
        .set({ attended: false })
        .where(and(eq(jobs.id, id), attended))
        .returning();
      if (job) await dispatch(tx, job);
    });
  }
}
