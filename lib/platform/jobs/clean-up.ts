import { and, eq, lte, or, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { isLocked, withLocks } from "@/lib/platform/locks";
import { describeDefect, log } from "@/lib/platform/log";
import type { JobKinds } from "./job-kind";
import { PLAN } from "./lifecycle";
import { batchLock } from "./queue";

const isDue = lte(jobs.cleanUpAt, sql`now()`);
/** As long again as it has been failing, from 2 seconds up to 5 minutes. */
const NEXT_TRY = sql`now() + least(greatest(now() - ${jobs.finishedAt}, interval '2 s'), interval '5 min')`;

async function cleanUp(kinds: JobKinds, id: string, stop: AbortSignal): Promise<void> {
  const batches = await db().select({ key: jobBatches.key }).from(jobBatches).where(eq(jobBatches.jobId, id));
  const stillDue = and(eq(jobs.id, id), isDue);
  async function work() {
    const [job] = await db().select().from(jobs).where(stillDue);
    if (!job) return;
    try {
      await (await kinds[job.kind]?.())?.cleanUp?.(job, stop);
      await db().update(jobs).set({ cleanUpAt: null }).where(stillDue);
    } catch (error) {
      log("error", `job.${job.kind}.clean-up`, describeDefect(error));
      await db().update(jobs).set({ cleanUpAt: NEXT_TRY }).where(stillDue);
    }
  }
  // With every batch's lock, no step can still be making what is being undone.
  await withLocks(
    batches.map(({ key }) => batchLock(id, key)),
    work,
    stop,
  );
}

/** Cleans up after one job and those that it started, if they were cancelled or have failed. */
export async function cleanUpAfter(kinds: JobKinds, id: string, stop: AbortSignal): Promise<void> {
  const family = or(eq(jobs.id, id), eq(jobs.parentId, id));
  for (const job of await db().select({ id: jobs.id }).from(jobs).where(and(family, isDue)))
    await cleanUp(kinds, job.id, stop);
}

/** Cleans up after the jobs that no one else is seeing to. */
export async function cleanUpEndedJobs(kinds: JobKinds, stop: AbortSignal): Promise<void> {
  const due = await db().select({ id: jobs.id }).from(jobs).where(isDue).orderBy(jobs.cleanUpAt).limit(16);
  for (const { id } of due) {
    if (await isLocked(batchLock(id, PLAN))) continue;
    // Not awaited: one that waits for a cluster must not hold up the others.
    cleanUp(kinds, id, stop).catch((error) => log("error", "clean-up", describeDefect(error)));
  }
}
