import type { Concurrency } from "./concurrency-tuner";
import { type PrefixGroup, PrefixQueue, type Waiting } from "./prefix-queue";

export interface Replica<Item> {
  concurrency: Concurrency;
  /** Whether each of the server's slots caches only its own last prompt. */
  cachePerSlot: boolean;
  /** False if the replica is away: the question is then given to another, and this one gets no more. */
  ask(item: Item): Promise<boolean>;
}

export type LanesEnding = "drained" | "stopped" | "away";

/** The next page is read while this many questions are still in hand, so that no lane waits for it. */
const LOW_WATER = 1500;

/**
 * Asks every question once. Each lane keeps to one prefix and asks its questions in turn, so that a server
 * computes each prefix once. Only a few pages are in memory at a time.
 */
export function askInLanes<Item extends Waiting>(
  pages: AsyncIterator<Item[]>,
  replicas: Replica<Item>[],
  shouldStop: () => boolean,
): Promise<LanesEnding> {
  const queue = new PrefixQueue<Item>();
  const states = replicas.map((replica) => ({ replica, lanes: 0, away: false }));
  let reading = false;
  let exhausted = false;
  let failure: { error: unknown } | undefined;

  return new Promise((resolve, reject) => {
    const halted = () => failure !== undefined || shouldStop();

    async function read() {
      reading = true;
      try {
        const page = await pages.next();
        exhausted = page.done === true;
        if (!page.done) for (const item of page.value) queue.add(item);
      } catch (error) {
        failure ??= { error };
      }
      reading = false;
      advance();
    }

    async function runLane(state: (typeof states)[number], group: PrefixGroup<Item>) {
      const { replica } = state;
      state.lanes++;
      try {
        for (let item = queue.take(group); item; item = queue.take(group)) {
          if (await replica.ask(item)) {
            replica.concurrency.completed(performance.now());
            group.warmOn.add(replica);
          } else {
            state.away = true;
            queue.add(item);
          }
          if (state.away || halted() || state.lanes > replica.concurrency.limit) break;
          advance();
        }
      } catch (error) {
        failure ??= { error };
      }
      state.lanes--;
      queue.leave(group);
      advance();
    }

    function advance() {
      const stop = halted();
      const present = states.filter((state) => !state.away);
      if (!stop && present.length > 0 && !reading && !exhausted && queue.size < LOW_WATER) void read();
      // One lane to each replica in turn, so that a short run is spread over all of them.
      for (let started = !stop; started; ) {
        started = false;
        for (const state of present) {
          if (state.lanes >= state.replica.concurrency.limit) continue;
          const group = queue.claim(state.replica, state.replica.cachePerSlot);
          if (group) void runLane(state, group);
          started ||= group !== undefined;
        }
      }
      if (reading || states.some((state) => state.lanes > 0)) return;
      if (failure) reject(failure.error);
      else if (exhausted && queue.size === 0) resolve("drained");
      else resolve(present.length === 0 ? "away" : "stopped");
    }

    advance();
  });
}
