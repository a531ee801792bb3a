import { deleteAbandonedFiles } from "@/lib/platform/file-store";
import { describeDefect, log } from "@/lib/platform/log";
import { adoptOrphanedJobs } from "./attend";
import { cleanUpEndedJobs } from "./clean-up";
import type { JobKinds } from "./job-kind";
import { type BatchMessage, closeQueue, openQueue, QUEUE } from "./queue";
import { runBatch } from "./run-batch";

const BATCHES_AT_ONCE = 12;

/** Takes batches from the queue. Stopping stores what is in hand and puts the rest back. */
export async function startWorker(kinds: JobKinds): Promise<{ stop(): Promise<void> }> {
  const stopping = new AbortController();
  const boss = await openQueue({ supervise: true });
  const options = {
    localConcurrency: BATCHES_AT_ONCE,
    groupConcurrency: 1,
    heartbeatRefreshSeconds: 2,
    // Delayed and retried messages send no notification.
    pollingIntervalSeconds: 2,
    notifyPollingIntervalSeconds: 2,
  };
  await boss.work<BatchMessage>(QUEUE, options, async (messages) => {
    for (const { data, signal } of messages) {
      try {
        await runBatch(kinds, data, AbortSignal.any([stopping.signal, signal]));
      } catch (error) {
        if (!stopping.signal.aborted) log("error", "batch", describeDefect(error));
        // The queue stores what is thrown, and the cause may quote a question.
        throw new Error("The batch was cut off.");
      }
    }
  });
  const every = (seconds: number, chore: () => Promise<void>) =>
    setInterval(
      () => chore().catch((error) => log("error", chore.name, describeDefect(error))),
      seconds * 1000,
    );
  const cleanUp = () => cleanUpEndedJobs(kinds, stopping.signal);
  const chores = [every(1, cleanUp), every(5, adoptOrphanedJobs), every(3600, deleteAbandonedFiles)];
  return {
    async stop() {
      for (const chore of chores) clearInterval(chore);
      await boss.offWork(QUEUE, { wait: false });
      stopping.abort();
      await closeQueue();
    },
  };
}
