import { setTimeout as sleep } from "node:timers/promises";
import { createRateMeter, isLive, type JobProgress } from "@/lib/core/jobs/progress";
import type { Job } from "./job-kind";

export function progressOf(job: Job, rate: number | null = null): JobProgress {
  const { status, stage, unit, done, total, message, failureCode } = job;
  const pace = status === "running" ? rate : null;
  const secondsLeft = pace && total !== null ? Math.max(0, total - done) / pace : null;
  return { status, stage, unit, done, total, rate: pace, secondsLeft, message, failureCode };
}

/** Reads a job again and again until it ends. `read` checks the caller's rights each time. */
export async function* followJob(
  read: () => Promise<Job>,
  signal?: AbortSignal,
): AsyncGenerator<{ job: Job; progress: JobProgress }> {
  const measure = createRateMeter();
  while (!signal?.aborted) {
    const job = await read();
    yield { job, progress: progressOf(job, measure(job.stage, job.done, performance.now())) };
    if (!isLive(job.status)) return;
    await sleep(500, undefined, { signal }).catch(() => {});
  }
}
