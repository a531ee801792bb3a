import { withLocks } from "@/lib/platform/locks";

/**
 * Gives one batch at a time the use of these servers, across all workers. So a server's capacity is
 * never multiplied by the number of runs, and runs do not evict one another's cached prefixes.
 */
export function withServerTurn<Result>(
  servers: string[],
  work: () => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  return withLocks(
    servers.map((server) => `server ${server}`),
    work,
    signal,
  );
}
