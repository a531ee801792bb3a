import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, lt, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { isLocked, withLocks } from "@/lib/platform/locks";
import type { JobKinds } from "./job-kind";
import { dispatch, isLiveJob } from "./lifecycle";
import { PAUSE_SECONDS, runBatch } from "./run-batch";

const PATIENCE_WITH_DATABASE = 30;

const attendance = (jobId: string) => `attending ${jobId}`;

function openBatches(jobId: string, key?: string) {
  const open = and(eq(jobs.id, jobId), eq(jobBatches.finished, false), isLiveJob);
  return db()
    .select({ jobId: jobBatches.jobId, key: jobBatches.key, ticket: jobBatches.ticket })
    .from(jobBatches)
    .innerJoin(jobs, eq(jobs.id, jobBatches.jobId))
    .where(and(open, key === undefined ? undefined : eq(jobBatches.key, key)));
}

async function finishBatch(kinds: JobKinds, jobId: string, key: string, stop: AbortSignal): Promise<void> {
  for (let failures = 0; !stop.aborted; ) {
    let delay = PAUSE_SECONDS;
    try {
      const [message] = await openBatches(jobId, key);
      if (!message) return;
      delay = await runBatch(kinds, message, stop);
      failures = 0;
    } catch (error) {
      if (++failures > PATIENCE_WITH_DATABASE) throw error;
    }
    if (delay) await sleep(delay * 1000, undefined, { signal: stop }).catch(() => {});
  }
}

/** Runs a job in this process until it ends or `stop` aborts: a command needs no worker and no queue. */
export function attendJob(kinds: JobKinds, jobId: string, stop: AbortSignal): Promise<void> {
  return withLocks([attendance(jobId)], async () => {
    while (!stop.aborted) {
      const batches = await openBatches(jobId);
      if (batches.length === 0) return;
      await Promise.all(batches.map(({ key }) => finishBatch(kinds, jobId, key, stop)));
    }
  });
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
