import { setMaxListeners } from "node:events";
import { and, eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { storable } from "@/db/rows";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { Refusal } from "@/lib/core/errors";
import { withLocks } from "@/lib/platform/locks";
import { reportDefect } from "@/lib/platform/log";
import type { BatchPlan, Job, JobKinds, Stage, StepContext, StepOutcome } from "./job-kind";
import { batchLock, dispatch, failJob, isLiveJob, PLAN, settleStatus, withJobLocked } from "./lifecycle";
import { type BatchMessage, enqueue } from "./queue";

export const PAUSE_SECONDS = 2;
const CRASHES_ALLOWED = 5;

type Ending = StepOutcome | { batches: BatchPlan[]; stage?: Stage } | { error: unknown };

const isWaiting = (ending: Ending) => typeof ending === "object" && "againInSeconds" in ending;

const isBatch = ({ jobId, key }: BatchMessage) => and(eq(jobBatches.jobId, jobId), eq(jobBatches.key, key));

/** The job and batch, if the message still counts. */
async function current(tx: Database, message: BatchMessage) {
  const [found] = await tx
    .select({ job: jobs, batch: jobBatches })
    .from(jobBatches)
    .innerJoin(jobs, eq(jobs.id, jobBatches.jobId))
    .where(
      and(isBatch(message), eq(jobBatches.ticket, message.ticket), eq(jobBatches.finished, false), isLiveJob),
    );
  return found;
}

function showStage(tx: Database, id: string, { stage, unit = "", done = 0, total = null }: Stage) {
  return tx
    .update(jobs)
    .set({ stage: storable(stage), unit, done, total })
    .where(eq(jobs.id, id));
}

/** Runs the plan or one step, while watching for cancellation and passing on reported progress. */
async function perform(kinds: JobKinds, job: Job, message: BatchMessage, stop: AbortSignal): Promise<Ending> {
  const interrupt = new AbortController();
  const signal = AbortSignal.any([stop, interrupt.signal]);
  setMaxListeners(0, signal);
  let reported: Stage | undefined;
  let checking: Promise<void> | undefined;
  async function check() {
    const stage = reported;
    reported = undefined;
    if (stage) await showStage(db(), job.id, stage);
    if (!(await current(db(), message))) interrupt.abort();
  }
  const watch = setInterval(() => {
    // If the database is away, the step's own next write says so.
    checking ??= check()
      .catch(() => {})
      .finally(() => {
        checking = undefined;
      });
  }, 400);
  const context: StepContext = {
    job,
    signal,
    report(stage) {
      reported = stage;
    },
    unpause: () =>
      withJobLocked(job.id, async (tx) => {
        await tx.update(jobBatches).set({ pauseReason: null }).where(isBatch(message));
        await settleStatus(tx, job.id);
      }),
  };
  try {
    const kind = await kinds[job.kind]?.();
    if (!kind) throw new Refusal("invalid", `This worker does not know "${job.kind}" jobs. Upgrade it.`);
    if (message.key === PLAN) return await kind.plan(context);
    const outcome = await kind.step(message.key, context);
    if (isWaiting(outcome)) await Promise.resolve(checking).then(check);
    return outcome;
  } catch (error) {
    return signal.aborted ? "more" : { error };
  } finally {
    clearInterval(watch);
    await checking;
  }
}

/** Stores how a step ended, with the message for the next one. Gives the seconds to wait before that. */
async function record(tx: Database, message: BatchMessage, ending: Ending): Promise<number> {
  const found = await current(tx, message);
  if (!found) return 0;
  const { job, batch } = found;
  let next = { finished: ending === "finished", pauseReason: null as string | null, crashes: 0 };
  if (typeof ending === "object" && "error" in ending) {
    const refusal = ending.error instanceof Refusal ? ending.error : undefined;
    const reason = storable(refusal?.message ?? reportDefect(`job.${job.kind}`, ending.error));
    if (refusal || batch.crashes + 1 >= CRASHES_ALLOWED) {
      await failJob(tx, job.id, reason, refusal?.code);
      return 0;
    }
    next = { finished: false, pauseReason: reason, crashes: batch.crashes + 1 };
  } else if (typeof ending === "object" && "paused" in ending) {
    next.pauseReason = storable(ending.paused);
  } else if (typeof ending === "object" && "batches" in ending) {
    next.finished = true;
  }

  const ticket = batch.ticket + 1;
  const delay = next.pauseReason ? PAUSE_SECONDS : isWaiting(ending) ? ending.againInSeconds : 0;
  await tx
    .update(jobBatches)
    .set({ ...next, ticket })
    .where(isBatch(message));
  if (!next.finished && !job.attended) await enqueue(tx, { ...batch, ticket }, delay);
  if (typeof ending === "object" && "batches" in ending) {
    if (ending.stage) await showStage(tx, job.id, ending.stage);
    for (const planned of ending.batches) await tx.insert(jobBatches).values({ jobId: job.id, ...planned });
    await dispatch(tx, job);
  }
  await settleStatus(tx, job.id);
  return delay;
}

/** Runs one step of a batch, unless the message is out of date. Gives the seconds to wait before the next. */
export function runBatch(kinds: JobKinds, message: BatchMessage, stop: AbortSignal): Promise<number> {
  const work = async () => {
    const found = await current(db(), message);
    if (!found) return 0;
    if (found.job.status === "queued")
      await withJobLocked(message.jobId, (tx) => settleStatus(tx, message.jobId));
    const ending = await perform(kinds, found.job, message, stop);
    return withJobLocked(message.jobId, (tx) => record(tx, message, ending));
  };
  return withLocks([batchLock(message.jobId, message.key)], work, stop);
}
