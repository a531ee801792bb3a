import { mkdir } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";

const STALE_MS = 15_000;
const POLL_MS = 200;

/**
 * Runs `work` while no other process does so for the same file. The signal given to `work` also
 * aborts if the lock is lost, as when this process was suspended and another took over.
 */
export async function withFileLock<T>(
  file: string,
  { signal, onWait }: { signal?: AbortSignal; onWait?: () => Promise<void> },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  await mkdir(path.dirname(file), { recursive: true });
  const lost = new AbortController();
  const options = { realpath: false, stale: STALE_MS, onCompromised: (error: Error) => lost.abort(error) };
  for (;;) {
    signal?.throwIfAborted();
    const release = await lock(file, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (release) {
      try {
        return await work(signal ? AbortSignal.any([signal, lost.signal]) : lost.signal);
      } finally {
        if (!lost.signal.aborted) await release();
      }
    }
    await onWait?.();
    await sleep(POLL_MS);
  }
}
