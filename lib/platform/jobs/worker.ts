import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { deleteAbandonedFiles } from "@/lib/platform/file-store";
import { describeDefect, log } from "@/lib/platform/log";
import { outsideTrouble } from "@/lib/platform/outside-trouble";
import { repeat } from "@/lib/platform/repeat";
import { deleteOrphanedScratch } from "@/lib/platform/scratch";
import { adoptOrphanedJobs } from "./attend";
import { cleanUpEndedJobs } from "./clean-up";
import type { JobKinds } from "./job-kind";
import { type BatchMessage, closeQueue, onEnqueued, openQueue, QUEUE, takeBackAbandoned } from "./queue";
import { requeueLostBatches } from "./requeue";
import { runBatch } from "./run-batch";

const BATCHES_AT_ONCE = 16;
/** Of those that name one resource, one works and one waits, which tells the first to hand over. */
const BATCHES_OF_A_GROUP = 2;
/** Delayed and retried messages send no notification. */
const POLL_MS = 1000;
/** A worker that has a part of a shared batch gives the others this head start for the next. */
const HEAD_START_MS = 250;
const TROUBLE_LOGGED_EVERY_MS = 30_000;

let troubleLoggedAt = Number.NEGATIVE_INFINITY;

/** While the database is away every chore fails every second, which is one piece of news. */
function logFailure(event: string, error: unknown): void {
  if (outsideTrouble(error)) {
    if (performance.now() - troubleLoggedAt < TROUBLE_LOGGED_EVERY_MS) return;
    troubleLoggedAt = performance.now();
  }
  log("error", event, describeDefect(error));
}

const every = (seconds: number, chore: () => Promise<unknown>) =>
  repeat(seconds * 1000, chore, (error) => logFailure(chore.name, error));

/** Takes batches from the queue. Stopping stores what is in hand and puts the rest back. */
export async function startWorker(kinds: JobKinds): Promise<{ stop(): Promise<void> }> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const boss = await openQueue({ supervise: true });
  const inHand = new Map<{ id: string; data: BatchMessage }, Promise<void>>();
  let news = new AbortController();
  const wake = () => news.abort();

  async function run({ id, data }: { id: string; data: BatchMessage }) {
    try {
      await runBatch(kinds, data, stopping.signal);
      await boss.complete(QUEUE, id);
    } catch (error) {
      if (!stopping.signal.aborted) logFailure("batch", error);
      // If the database is away, the message is taken back as a dead worker's would be.
      await boss.fail(QUEUE, id).catch(() => {});
    }
  }

  async function takeOne(): Promise<boolean> {
    if (inHand.size >= BATCHES_AT_ONCE) return false;
    const parts = [...inHand.keys()].filter(({ data }) => data.isPart).length;
    if (parts > 0) await sleep(Math.min(parts, 4) * HEAD_START_MS);
    const [message] = await boss.fetch<BatchMessage>(QUEUE, { groupConcurrency: BATCHES_OF_A_GROUP });
    if (!message) return false;
    const release = () => {
      inHand.delete(message);
      wake();
    };
    inHand.set(message, run(message).finally(release));
    return true;
  }

  async function takeBatches() {
    while (!stopping.signal.aborted) {
      news = new AbortController();
      const took = await takeOne().catch((error) => logFailure("queue", error));
      if (!took) await sleep(POLL_MS, undefined, { signal: news.signal }).catch(() => {});
    }
  }

  const stopListening = await onEnqueued(wake);
  await requeueLostBatches();
  const taking = takeBatches();
  const heartbeat = async () =>
    inHand.size > 0 &&
    boss.touch(
      QUEUE,
      [...inHand.keys()].map(({ id }) => id),
    );
  const cleanUp = () => cleanUpEndedJobs(kinds, stopping.signal);
  const chores = [
    every(2, heartbeat),
    every(1, takeBackAbandoned),
    every(1, cleanUp),
    every(5, adoptOrphanedJobs),
    every(10, requeueLostBatches),
    every(60, deleteOrphanedScratch),
    every(3600, deleteAbandonedFiles),
  ];
  return {
    async stop() {
      for (const stopChore of chores) stopChore();
      stopping.abort();
      wake();
      await taking;
      await Promise.race([Promise.all(inHand.values()), sleep(10_000, undefined, { ref: false })]);
      await stopListening();
      await closeQueue();
    },
  };
}
