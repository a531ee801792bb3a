import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";

export interface Measured {
  seconds: number;
  /** The peak of the process and all its descendants, a private PostgreSQL included. Linux only. */
  megabytes: number;
  stdout: string;
}

export function readProc(file: string): string {
  try {
    return fs.readFileSync(`/proc/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** Proportional set size, which counts shared pages once. */
function treeKilobytes(pid: string): number {
  const own = Number(readProc(`${pid}/smaps_rollup`).match(/^Pss:\s+(\d+)/m)?.[1] ?? 0);
  const children = readProc(`${pid}/task/${pid}/children`).split(" ").filter(Boolean);
  return children.reduce((total, child) => total + treeKilobytes(child), own);
}

/** Times a command from process start to exit. Reading its memory slows it; a null `sampleMs` reads none. */
export async function measure(
  command: string,
  args: string[],
  env: Record<string, string> = {},
  sampleMs: number | null = 250,
): Promise<Measured> {
  const start = performance.now();
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  let peak = 0;
  const sample = () => {
    peak = Math.max(peak, treeKilobytes(String(child.pid)));
  };
  const sampler = sampleMs === null ? undefined : setInterval(sample, sampleMs);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]).finally(() => clearInterval(sampler));
  if (code !== 0) throw new Error(`${command} ended with ${code}:\n${stderr.slice(-2000)}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: peak / 1024, stdout };
}

export function median(runs: Measured[]): Measured {
  const middle = runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1];
  if (!middle) throw new Error("Nothing was measured.");
  return { ...middle, megabytes: Math.max(...runs.map((run) => run.megabytes)) };
}
