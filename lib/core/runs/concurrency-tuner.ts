const MOST_IN_FLIGHT = 256;
const SHORTEST_WINDOW_MS = 100;
/** More requests in flight must earn this much more throughput, and fewer may cost only this much. */
const WORTHWHILE_GAIN = 1.15;
const TOLERATED_LOSS = 0.97;
/** Past this latency more requests only queue at the server, and come near their deadline. */
const SLOW_REPLY_MS = 20_000;
const WINDOWS_BETWEEN_TRIALS = 20;

export interface Concurrency {
  readonly limit: number;
  completed(now: number): void;
  overloaded(now: number): void;
}

/**
 * Follows a server's throughput: doubles the requests in flight while that pays, settles, and now and then
 * tries more or fewer. With `fixed` it holds that number, and goes below it only while the server is overloaded.
 */
export function createConcurrency(start: number, fixed: boolean): Concurrency {
  const ceiling = fixed ? start : MOST_IN_FLIGHT;
  let limit = start;
  let window: { since: number; count: number } | undefined;
  /** The limit that is being improved upon, and what it gave. */
  let trial: { from: number; throughput: number } | undefined;
  let rest = 0;
  let tryFewerNext = false;
  let overloadedAt = Number.NEGATIVE_INFINITY;
  let latency = 0;

  function tryLimit(next: number, throughput: number) {
    const bounded = Math.max(1, Math.min(ceiling, next));
    trial = bounded === limit ? undefined : { from: limit, throughput };
    limit = bounded;
    if (!trial) rest = WINDOWS_BETWEEN_TRIALS;
  }

  function review(throughput: number) {
    latency = limit / throughput;
    if (trial) {
      const grew = limit > trial.from;
      const kept = throughput >= trial.throughput * (grew ? WORTHWHILE_GAIN : TOLERATED_LOSS);
      if (kept && grew && latency < SLOW_REPLY_MS) return tryLimit(limit * 2, throughput);
      if (!kept && !(fixed && grew)) limit = trial.from;
      tryFewerNext = grew && !fixed;
      trial = undefined;
      rest = WINDOWS_BETWEEN_TRIALS;
    } else if (rest-- <= 0) {
      const fewer = tryFewerNext || (!fixed && (limit === ceiling || latency > SLOW_REPLY_MS));
      tryFewerNext = false;
      tryLimit(fewer ? Math.ceil(limit * 0.75) : limit * 2, throughput);
    }
  }

  return {
    get limit() {
      return limit;
    },
    completed(now) {
      // A window runs from one reply to a later one, so that the wait for the first is not counted.
      if (!window) window = { since: now, count: 0 };
      else if (++window.count >= Math.max(8, 2 * limit) && now - window.since >= SHORTEST_WINDOW_MS) {
        review(window.count / (now - window.since));
        window = { since: now, count: 0 };
      }
    },
    overloaded(now) {
      // One burst of refusals is one piece of news.
      if (now - overloadedAt < Math.max(SHORTEST_WINDOW_MS, latency)) return;
      overloadedAt = now;
      limit = Math.max(1, Math.floor(limit * 0.7));
      trial = undefined;
      window = undefined;
      rest = WINDOWS_BETWEEN_TRIALS;
    },
  };
}
