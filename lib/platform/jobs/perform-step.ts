import { setMaxListeners } from "node:events";
import { and, eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { storable } from "@/db/rows";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { Refusal } from "@/lib/core/errors";
import type { Batch, BatchPlan, Job, JobKinds, Stage, StepContext, StepOutcome } from "./job-kind";
import { isLiveJob, PLAN, settleStatus, withJobLocked } from "./lifecycle";
import { readPart } from "./parts";
import { type BatchMessage, countWorkers } from "./queue";

export type Ending = StepOutcome | { batches: BatchPlan[]; stage?: Stage } | { error: unknown };

export const isBatch = ({ jobId, key }: BatchMessage) =>
  and(eq(jobBatches.jobId, jobId), eq(jobBatches.key, key));

/** The job and batch, if the message still counts. */
export async function current(tx: Database, message: BatchMessage) {
  const [found] = await tx
    .select({ job: jobs, batch: jobBatches })
    .from(jobBatches)
    .innerJoin(jobs, eq(jobs.id, jobBatches.jobId))
    .where(
      and(isBatch(message), eq(jobBatches.ticket, message.ticket), eq(jobBatches.finished, false), isLiveJob),
    );
  return found;
}

export function showStage(tx: Database, id: string, { stage, unit = "", done = 0, total = null }: Stage) {
  return tx
    .update(jobs)
    .set({ stage: storable(stage), unit, done, total })
    .where(eq(jobs.id, id));
}

/** Runs the plan or one step, while watching for cancellation and passing on reported progress. */
export async function perform(
  kinds: JobKinds,
  job: Job,
  batch: Batch,
  stops: AbortSignal[],
): Promise<Ending> {
  const part = batch.partOf === null ? undefined : await readPart(batch, batch.partOf);
  const interrupt = new AbortController();
  const signal = AbortSignal.any([...stops, interrupt.signal]);
  setMaxListeners(0, signal);
  let reported: Stage | undefined;
  let checking: Promise<void> | undefined;
  async function check() {
    const stage = reported;
    reported = undefined;
    if (stage) await showStage(db(), job.id, stage);
    if (!(await current(db(), batch))) interrupt.abort();
    await part?.refresh();
  }
  const watch = setInterval(() => {
    // If the database is away, the step's own next write says so.
    checking ??= check()
      .catch(() => {})
      .finally(() => {
        checking = undefined;
      });
  }, 400);
  const showPause = (pauseReason: string | null) =>
    withJobLocked(job.id, async (tx) => {
      await tx.update(jobBatches).set({ pauseReason }).where(isBatch(batch));
      await settleStatus(tx, job.id);
    });
  const context: StepContext = {
    job,
    signal,
    part,
    workedSeconds: batch.workedSeconds,
    countWorkers: async () => (job.attended || part || batch.rejoined ? 1 : countWorkers()),
    report(stage) {
      reported = stage;
    },
    pause: (reason) => showPause(storable(reason)),
    unpause: () => showPause(null),
  };
  try {
    const kind = await kinds[job.kind]?.();
    if (!kind) throw new Refusal("invalid", `This worker does not know "${job.kind}" jobs. Upgrade it.`);
    if (batch.key === PLAN) return await kind.plan(context);
    const outcome = await kind.step(batch.partOf ?? batch.key, context);
    if (typeof outcome === "object" && "againInSeconds" in outcome)
      await Promise.resolve(checking).then(check);
    return outcome;
  } catch (error) {
    return signal.aborted ? "more" : { error };
  } finally {
    clearInterval(watch);
    await checking;
  }
}
