import { Refusal } from "@/lib/core/errors";
import { figure } from "@/lib/core/text/numbers";

const WINDOW_MS = 60_000;

export const PER_MINUTE = {
  /** For each user, through pages and REST together. */
  requests: 30_000,
  /** For each network address. A sign-in that succeeds is not counted. */
  "failed sign-ins": 30,
};

// Next.js loads this module once per bundle; all of them share one count.
const shared = globalThis as { milbenchRates?: { until: number; counts: Map<string, number> } };

/** Counts one event in this process, or refuses it. Gives a function that takes the event back. */
export function limitRate(kind: keyof typeof PER_MINUTE, who: string | null, now = Date.now()): () => void {
  if (!shared.milbenchRates || shared.milbenchRates.until <= now) {
    shared.milbenchRates = { until: now + WINDOW_MS, counts: new Map() };
  }
  const { until, counts } = shared.milbenchRates;
  const key = `${kind} ${who}`;
  const add = (step: number) => void counts.set(key, (counts.get(key) ?? 0) + step);
  if ((counts.get(key) ?? 0) >= PER_MINUTE[kind]) {
    const retryAfter = Math.ceil((until - now) / 1000);
    const limit = `${figure(PER_MINUTE[kind])} ${kind} a minute`;
    throw new Refusal("rate_limited", `The limit is ${limit}. Try again in ${retryAfter} seconds.`, {
      details: { retryAfter },
    });
  }
  add(1);
  return () => add(-1);
}
