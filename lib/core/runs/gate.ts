import type { Concurrency } from "./concurrency-tuner";

export type Gate = ReturnType<typeof createGate>;

/** Holds requests to a server's concurrency, first come, first served. */
export function createGate(concurrency: Concurrency) {
  const waiting: (() => void)[] = [];
  let inFlight = 0;

  function admit() {
    while (waiting.length > 0 && inFlight < concurrency.limit) {
      inFlight++;
      waiting.shift()?.();
    }
  }

  return {
    concurrency,
    /** Below 1 while there is room. */
    get load() {
      return (inFlight + waiting.length) / concurrency.limit;
    },
    async pass<Result>(request: () => Promise<Result>): Promise<Result> {
      await new Promise<void>((enter) => {
        waiting.push(enter);
        admit();
      });
      try {
        return await request();
      } finally {
        inFlight--;
        admit();
      }
    },
  };
}
