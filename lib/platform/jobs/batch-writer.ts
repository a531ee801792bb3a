import { setTimeout as sleep } from "node:timers/promises";

const FLUSH_MS = 150;
/** Past this many unwritten results the lanes wait, which keeps memory flat behind a slow database. */
const MOST_HELD = 4000;
const ATTEMPTS = 30;

/**
 * Gathers results and writes them a few times a second, holding on to them while the database restarts.
 * `store` is all or nothing, may be given a result twice, and is told the seconds that the batch took to make.
 */
export function createBatchWriter<Item>(store: (batch: Item[], seconds: number) => Promise<void>) {
  let held: Item[] = [];
  let writing: Promise<void> | undefined;
  let failure: { error: unknown } | undefined;
  let failures = 0;
  const clock = { storedUpTo: performance.now(), lastAdded: 0 };
  const closing = new AbortController();

  async function writeHeld() {
    while (held.length > 0 && !failure) {
      await sleep(FLUSH_MS, undefined, { signal: closing.signal }).catch(() => {});
      const batch = held;
      held = [];
      const upTo = clock.lastAdded;
      try {
        await store(batch, (upTo - clock.storedUpTo) / 1000);
        clock.storedUpTo = upTo;
        failures = 0;
      } catch (error) {
        held = batch.concat(held);
        if (++failures === ATTEMPTS) failure = { error };
        else await sleep(1000);
      }
    }
    writing = undefined;
  }

  return {
    /** Results added together are stored together. */
    async add(...items: Item[]): Promise<void> {
      if (failure) throw failure.error;
      if (items.length === 0) return;
      held.push(...items);
      clock.lastAdded = performance.now();
      writing ??= writeHeld();
      // Nothing more is asked while nothing can be stored.
      while ((held.length > MOST_HELD || failures > 0) && !failure) await sleep(10);
    },
    async close(): Promise<void> {
      closing.abort();
      await writing;
      if (failure) throw failure.error;
    },
  };
}
