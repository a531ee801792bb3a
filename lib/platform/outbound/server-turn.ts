import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { isLocked, withLockSession } from "@/lib/platform/locks";
import { repeat } from "@/lib/platform/repeat";

/**
 * How long a turn goes on while another batch waits: about as long as that batch has worked already. So a
 * small job is served in seconds, and large ones change places seldom, which costs them little.
 */
const PATIENCE_SECONDS = [1, 2, 4, 8, 16, 30];
const LOOK_EVERY_MS = 250;

const inUse = (server: string) => `server ${server}`;
const wanted = (server: string, seconds: number) => `server ${server} wanted after ${seconds}`;

export interface ServerTurn {
  /** True once the work should begin nothing more, and return. */
  isOver(): boolean;
}

interface Taker extends Partial<Pick<StepContext, "workedSeconds" | "part">> {
  /** The turn's length when no one else wants the servers. */
  longestSeconds?: number;
}

/**
 * Gives one batch at a time the use of these servers, across all workers. So a server's capacity is
 * never multiplied by the number of runs, and runs do not evict one another's cached prefixes.
 */
export function withServerTurn<Result>(
  servers: string[],
  work: (turn: ServerTurn) => Promise<Result>,
  signal?: AbortSignal,
  { workedSeconds = 0, part, longestSeconds = 30 }: Taker = {},
): Promise<Result> {
  const patience = PATIENCE_SECONDS.findLast((seconds) => seconds <= workedSeconds) ?? 1;
  return withLockSession(async (locks) => {
    // One order everywhere, so that two holders never wait for each other.
    const lacking = servers.toSorted();
    while (lacking[0] !== undefined && (await locks.tryTake(inUse(lacking[0])))) lacking.shift();
    for (const server of lacking) await locks.take(wanted(server, patience), { shared: true });
    for (const server of lacking) {
      await locks.take(inUse(server), { signal });
      await locks.release(wanted(server, patience), { shared: true });
    }

    const began = performance.now();
    let over = false;
    async function look() {
      const elapsed = (performance.now() - began) / 1000;
      const due = PATIENCE_SECONDS.filter((seconds) => seconds <= elapsed);
      const marks = servers.flatMap((server) => due.map((seconds) => wanted(server, seconds)));
      if (elapsed > longestSeconds || part?.isOutdated() || (marks.length > 0 && (await isLocked(...marks))))
        over = true;
    }
    // If the database is away, the work's next write says so.
    const stopLooking = repeat(LOOK_EVERY_MS, look);
    return work({ isOver: () => over || locks.lost.aborted }).finally(stopLooking);
  });
}
