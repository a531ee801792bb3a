import { and, eq, gt, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { serverShares } from "@/db/schema/chat";
import type { Concurrency } from "@/lib/core/runs/concurrency-tuner";

/** For a server that does not say how many requests it runs at once. */
const MOST_REPLIES = 64;
/** What evaluations keep while people chat. It halves for each tick that a first token is awaited. */
const LARGEST_SHARE = 0.75;
const SMALLEST_SHARE = 1 / 256;
const TICK_MS = 1000;
/** Long enough to read a reply and write the next message. */
const KEPT_MS = 60_000;
const READ_EVERY_MS = 250;

interface Gate {
  taken: number;
  queue: Set<() => void>;
  /** When each request that has no first token yet was sent. */
  unanswered: Set<{ since: number }>;
  share: number;
  usedAt: number;
  timer?: NodeJS.Timeout;
}

// Next.js loads this module once per bundle; all of them share one set of gates.
const shared = globalThis as { milbenchChatGates?: Map<string, Gate> };
shared.milbenchChatGates ??= new Map();
const gates = shared.milbenchChatGates;

export const chatLoad = (url: string) => (gates.get(url)?.taken ?? 0) + (gates.get(url)?.queue.size ?? 0);

function announce(url: string, gate: Gate) {
  const starved = [...gate.unanswered].some(({ since }) => Date.now() - since >= TICK_MS);
  if (starved) gate.share = Math.max(SMALLEST_SHARE, gate.share / 2);
  gate.usedAt = Date.now();
  gate.timer = gate.taken > 0 ? setTimeout(announce, TICK_MS, url, gate).unref() : undefined;
  const set = { share: gate.share, until: sql`now() + ${KEPT_MS} * interval '1 ms'` };
  // Only advice: if the database is away, saving the reply says so.
  Promise.resolve()
    .then(() =>
      db()
        .insert(serverShares)
        .values({ url, ...set })
        .onConflictDoUpdate({ target: serverShares.url, set }),
    )
    .catch(() => {});
}

/** Runs one chat request, in turn with chat's others to that server. It never waits for an evaluation's turn. */
export async function withChatPlace<Result>(
  { url, slots }: { url: string; slots: number | null },
  signal: AbortSignal,
  work: (onFirstToken: () => void) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const gate = gates.get(url) ?? { taken: 0, queue: new Set(), unanswered: new Set(), share: 0, usedAt: 0 };
  gates.set(url, gate);
  if (gate.taken < (slots ?? MOST_REPLIES)) gate.taken++;
  else {
    await new Promise<void>((admit, refuse) => {
      gate.queue.add(admit);
      signal.addEventListener("abort", () => gate.queue.delete(admit) && refuse(signal.reason));
    });
  }
  if (Date.now() - gate.usedAt > KEPT_MS) gate.share = LARGEST_SHARE;
  // Not at once, so that the write does not compete with the request.
  gate.timer ??= setTimeout(announce, 100, url, gate).unref();
  const request = { since: Date.now() };
  gate.unanswered.add(request);
  try {
    return await work(() => {
      gate.unanswered.delete(request);
      if (Date.now() - request.since < TICK_MS / 4) gate.share = Math.min(LARGEST_SHARE, gate.share * 1.25);
    });
  } finally {
    gate.unanswered.delete(request);
    const [next] = gate.queue;
    if (next && gate.queue.delete(next)) next();
    else gate.taken--;
  }
}

/** An evaluation's concurrency, lowered while people chat with the server. */
export function leavingRoomForChat(url: string, concurrency: Concurrency): Concurrency {
  let share = 1;
  let readAt = Number.NEGATIVE_INFINITY;
  async function read() {
    readAt = performance.now();
    const current = and(eq(serverShares.url, url), gt(serverShares.until, sql`now()`));
    share = (await db().select().from(serverShares).where(current))[0]?.share ?? 1;
  }
  return {
    get limit() {
      // Only advice: if the database is away, the next answer's write says so.
      if (performance.now() - readAt > READ_EVERY_MS) read().catch(() => {});
      return Math.max(1, Math.floor(concurrency.limit * share));
    },
    // Throughput that was given up says nothing of the server.
    completed: (now) => void (share === 1 && concurrency.completed(now)),
    overloaded: (now) => concurrency.overloaded(now),
  };
}
