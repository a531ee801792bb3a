import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

const PREFIX = `milbench-scratch-${os.hostname()}-`;

/** A private temporary folder, named after this process so that it can be cleared away if that is killed. */
export const makeScratchFolder = () => fs.mkdtemp(path.join(os.tmpdir(), `${PREFIX}${process.pid}-`));

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** What a killed process left may be large, and may hold close-hold questions. */
export async function deleteOrphanedScratch(): Promise<void> {
  for (const name of await fs.readdir(os.tmpdir())) {
    const pid = name.startsWith(PREFIX) && /^(\d+)-\w{6}$/.exec(name.slice(PREFIX.length))?.[1];
    // Another user's cannot be deleted.
    if (pid && !isRunning(Number(pid)))
      await fs.rm(path.join(os.tmpdir(), name), { recursive: true }).catch(() => {});
  }
}
