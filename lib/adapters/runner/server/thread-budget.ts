import { existsSync, readFileSync } from "node:fs";
import os from "node:os";

const SAMPLE_MS = 250;
/** The share of a core that other programs may use while it still counts as free. */
const TOLERANCE = 0.35;
const QUOTA_FILE = "/sys/fs/cgroup/cpu.max";

/**
 * How many threads to compute with now. llama.cpp's threads spin while they wait for each other, so
 * with more threads than free cores it runs many times slower than with one.
 */
export function threadBudget(physicalCores: number): () => number {
  const most = Math.min(physicalCores, os.availableParallelism(), containerQuota());
  let threads = most;
  let last = sample();
  return () => {
    if (performance.now() - last.at < SAMPLE_MS) return Math.max(1, threads);
    const now = sample();
    const freeCores = (now.availableMs - last.availableMs) / (now.at - last.at);
    threads = Math.min(most, Math.floor(freeCores + TOLERANCE));
    last = now;
    return Math.max(1, threads);
  };
}

/** Processor time so far that no other program wanted: the idle time and our own. */
function sample() {
  const { user, system } = process.cpuUsage();
  const idleMs = os.cpus().reduce((sum, { times }) => sum + times.idle, 0);
  return { at: performance.now(), availableMs: idleMs + (user + system) / 1000 };
}

function containerQuota(): number {
  const [allowed, period] = existsSync(QUOTA_FILE) ? readFileSync(QUOTA_FILE, "utf8").split(" ") : [];
  return Math.ceil(Number(allowed) / Number(period)) || Number.POSITIVE_INFINITY;
}
