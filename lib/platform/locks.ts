import { sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { connection } from "@/db/client";
import { repeat } from "./repeat";

const CHECK_EVERY_MS = 1000;

/** Named locks that every process on the database respects. A process that dies loses its own at once. */
export interface Locks {
  /** Waiters are served in order of arrival. Any number may share a lock that no one holds alone. */
  take(name: string, how?: { shared?: boolean; signal?: AbortSignal }): Promise<void>;
  /** False if another session holds it. */
  tryTake(name: string): Promise<boolean>;
  release(name: string, how?: { shared?: boolean }): Promise<void>;
  /** Aborts if the locks are gone, as after a restart of the database. */
  lost: AbortSignal;
}

/** Whatever `work` takes is released when it ends. */
export async function withLockSession<Result>(work: (locks: Locks) => Promise<Result>): Promise<Result> {
  const session = await connection().lockPool.reserve();
  const call = (action: string, name: string, shared = false) =>
    session`select ${session(shared ? `${action}_shared` : action)}(hashtextextended(${name}, 0)) as done`;
  const loss = new AbortController();
  const stopChecking = repeat(
    CHECK_EVERY_MS,
    () => session`select 1`,
    (error) => loss.abort(error),
  );
  try {
    return await work({
      async take(name, { shared, signal } = {}) {
        const taking = call("pg_advisory_lock", name, shared);
        await (signal ? taking.signal(signal) : taking);
      },
      tryTake: async (name) => (await call("pg_try_advisory_lock", name))[0]?.done,
      release: async (name, how) => void (await call("pg_advisory_unlock", name, how?.shared)),
      lost: loss.signal,
    });
  } finally {
    stopChecking();
    // If this fails the connection is gone, and its locks with it.
    await session`select pg_advisory_unlock_all()`.catch(() => {});
    session.release();
  }
}

export function withLocks<Result>(
  names: string[],
  work: (lost: AbortSignal) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return withLockSession(async (locks) => {
    // One order everywhere, so that two holders never wait for each other.
    for (const name of names.toSorted()) await locks.take(name, { signal });
    return work(locks.lost);
  });
}

/** Waits for a lock, and holds it until the transaction ends. */
export async function lockUntilCommit(tx: Database, name: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`);
}

/** Whether anyone holds any of these locks. */
export async function isLocked(...names: string[]): Promise<boolean> {
  const [row] = await connection().pool`
    select bool_and(pg_try_advisory_xact_lock(hashtextextended(name, 0))) as free
    from unnest(${names}::text[]) as name`;
  return row?.free === false;
}
