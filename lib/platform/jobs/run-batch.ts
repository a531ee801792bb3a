import { type Database, db } from "@/db/client";
import { only, storable } from "@/db/rows";
import { jobBatches } from "@/db/schema/jobs";
import { Refusal } from "@/lib/core/errors";
import { withLocks } from "@/lib/platform/locks";
import { reportDefect } from "@/lib/platform/log";
import { outsideTrouble } from "@/lib/platform/outside-trouble";
import type { Batch, JobKinds } from "./job-kind";
import { failJob, settleStatus, withJobLocked } from "./lifecycle";
import { rejoinBatch, splitBatch } from "./parts";
import { current, type Ending, isBatch, perform, showStage } from "./perform-step";
import { type BatchMessage, batchLock, enqueue } from "./queue";

export const PAUSE_SECONDS = 2;
const CRASHES_ALLOWED = 5;

type Next = Partial<Pick<Batch, "finished" | "pauseReason" | "crashes">> & { delay?: number };

/** What becomes of a batch after a step, or why its job fails. */
function judge(
  ending: Ending,
  kind: string,
  { crashes }: Batch,
): Next | { failure: string; code?: Refusal["code"] } {
  if (typeof ending === "string") return { finished: ending === "finished" };
  if ("paused" in ending) return { pauseReason: storable(ending.paused), delay: PAUSE_SECONDS };
  if ("againInSeconds" in ending) return { delay: ending.againInSeconds };
  if (!("error" in ending)) return { finished: true };
  const { error } = ending;
  if (error instanceof Refusal) return { failure: storable(error.message), code: error.code };
  const trouble = outsideTrouble(error);
  if (trouble)
    return { pauseReason: `${trouble} The job will go on by itself.`, delay: PAUSE_SECONDS, crashes };
  const reason = reportDefect(`job.${kind}`, error);
  if (crashes + 1 >= CRASHES_ALLOWED) return { failure: reason };
  return { pauseReason: reason, delay: PAUSE_SECONDS, crashes: crashes + 1 };
}

/** The batches that begin now that this one has finished. */
async function successors(tx: Database, batch: Batch, ending: Ending): Promise<Batch[]> {
  const { jobId, partOf } = batch;
  if (partOf !== null) return rejoinBatch(tx, jobId, partOf);
  if (typeof ending === "string") return [];
  if ("parts" in ending) return splitBatch(tx, batch, ending.parts);
  if (!("batches" in ending)) return [];
  if (ending.stage) await showStage(tx, jobId, ending.stage);
  const planned = ending.batches.map((plan) => ({ jobId, ...plan }));
  return planned.length > 0 ? tx.insert(jobBatches).values(planned).returning() : [];
}

/** Stores how a step ended, with the messages for what follows. Gives the seconds to wait before that. */
async function record(tx: Database, message: BatchMessage, ending: Ending, seconds: number): Promise<number> {
  const found = await current(tx, message);
  if (!found) return 0;
  const { job, batch } = found;
  const next = judge(ending, job.kind, batch);
  if ("failure" in next) {
    await failJob(tx, job.id, next.failure, next.code);
    return 0;
  }
  const { finished = false, pauseReason = null, crashes = 0, delay = 0 } = next;
  const counts = { crashes, ticket: batch.ticket + 1, workedSeconds: batch.workedSeconds + seconds };
  const stepped = only(
    await tx
      .update(jobBatches)
      .set({ finished, pauseReason, rejoined: false, ...counts })
      .where(isBatch(message))
      .returning(),
  );
  const following = finished ? await successors(tx, stepped, ending) : [stepped];
  if (!job.attended) for (const one of following) await enqueue(tx, one, delay);
  await settleStatus(tx, job.id);
  return delay;
}

/** Runs one step of a batch, unless the message is out of date. Gives the seconds to wait before the next. */
export function runBatch(kinds: JobKinds, message: BatchMessage, stop: AbortSignal): Promise<number> {
  const work = async (lockLost: AbortSignal) => {
    const found = await current(db(), message);
    if (!found) return 0;
    const { job, batch } = found;
    if (job.status === "queued") await withJobLocked(job.id, (tx) => settleStatus(tx, job.id));
    const began = performance.now();
    // Without its lock the step must stop, since another worker may take the batch.
    const ending = await perform(kinds, job, batch, [stop, lockLost]);
    return withJobLocked(job.id, (tx) => record(tx, message, ending, (performance.now() - began) / 1000));
  };
  return withLocks([batchLock(message.jobId, message.key)], work, stop);
}
