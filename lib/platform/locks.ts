import { connection } from "@/db/client";

/**
 * Runs `work` while holding named locks that every process on the database respects. Waiters are served
 * in order of arrival, and a process that dies loses its locks at once.
 */
export async function withLocks<Result>(
  names: string[],
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const session = await connection().lockPool.reserve();
  try {
    // One order everywhere, so that two holders never wait for each other.
    for (const name of names.toSorted()) {
      const taking = session`select pg_advisory_lock(hashtextextended(${name}, 0))`;
      await (signal ? taking.signal(signal) : taking);
    }
    return await work();
  } finally {
    // If this fails the connection is gone, and its locks with it.
    await session`select pg_advisory_unlock_all()`.catch(() => {});
    session.release();
  }
}

export async function isLocked(name: string): Promise<boolean> {
  const [row] = await connection()
    .pool`select pg_try_advisory_xact_lock(hashtextextended(${name}, 0)) as free`;
  return !row?.free;
}
