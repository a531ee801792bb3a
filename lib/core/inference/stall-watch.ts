import { ModelFailure } from "./failure";

/** A server that still works answers a known-good request in this time, even while a long reply is running. */
const SILENCE_MS = 10_000;

export const STILL_WAITING = "Its requests are overdue, and are still being waited for.";

interface Stalls {
  signal: AbortSignal;
  /** Whether replicas beyond these would take the work. */
  hasRelief(): boolean;
  /** Called once when a replica falls silent that nothing can replace. Its requests stay open. */
  onWaiting(): void;
}

export type StallWatch = ReturnType<typeof createStallWatch>;

/** Watches a model's replicas for one that takes requests and answers none, and fails over to the others. */
export function createStallWatch({ signal, hasRelief, onWaiting }: Stalls) {
  const replicas: { overdueAt: number; away: boolean; giveUp: AbortController }[] = [];

  function watch(askKnownGood: () => Promise<unknown>) {
    const own = { overdueAt: Number.NEGATIVE_INFINITY, away: false, giveUp: new AbortController() };
    replicas.push(own);
    let silence: { since: number; told: boolean } | undefined;
    let checking = false;
    let checkedAt = Number.NEGATIVE_INFINITY;
    const leave = () =>
      own.giveUp.abort(new ModelFailure("unreachable", "Its server takes requests and answers none."));

    function onOverdue() {
      const now = performance.now();
      own.overdueAt = now;
      if (!checking && now - checkedAt > SILENCE_MS) {
        checking = true;
        const heard = () => {
          [checking, checkedAt, silence] = [false, performance.now(), undefined];
        };
        askKnownGood().then(heard, heard);
      }
      if (checking) silence ??= { since: now, told: false };
      if (!silence || now - silence.since < SILENCE_MS) return;
      const works = (other: typeof own) => !other.away && now - other.overdueAt > SILENCE_MS;
      if (replicas.some(works) || hasRelief()) return leave();
      if (!silence.told) onWaiting();
      silence.told = true;
    }

    return {
      /** For the replica's client. Giving it up fails its requests as an outage would. */
      options: { signal: AbortSignal.any([signal, own.giveUp.signal]), onOverdue },
      answered() {
        silence = undefined;
      },
      /** So that no other is given up in its favour. */
      markAway() {
        own.away = true;
      },
    };
  }

  return {
    watch,
    /** Drops any known-good request that is still open. */
    close() {
      for (const { giveUp } of replicas) giveUp.abort();
    },
  };
}
