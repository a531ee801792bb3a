import { readProc } from "./measure";

const SAMPLE_MS = 50;
/** Linux counts processor time in hundredths of a second. */
const TICKS = 100;

export interface Cost {
  seconds: number;
  /** Of the portal, its worker, PostgreSQL and the command. Other work on the machine hardly moves it. */
  cpuSeconds: number;
  /** Their private memory at its peak, and how far that lay above the start. */
  megabytes: number;
  rise: number;
  /** The size of the answer. */
  bytes: number;
}

const descendants = (pid: string): string[] =>
  readProc(`${pid}/task/${pid}/children`)
    .split(" ")
    .filter(Boolean)
    .flatMap((child) => [child, ...descendants(child)]);

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** User and system time of a process itself, then of its children that have ended. */
const ticksOf = (pid: string) =>
  readProc(`${pid}/stat`).replace(/.*\) /s, "").split(" ").slice(11, 15).map(Number);

function cpuSeconds(): number {
  const own = String(process.pid);
  return sum([...ticksOf(own).slice(2), ...descendants(own).flatMap(ticksOf)]) / TICKS;
}

function megabytes(): number {
  const kilobytes = (pid: string) => Number(readProc(`${pid}/status`).match(/^RssAnon:\s+(\d+)/m)?.[1] ?? 0);
  return sum(descendants(String(process.pid)).map(kilobytes)) / 1024;
}

/** What `work` costs the processes that this one started. The test servers run in this one, and do not count. */
export async function costOf(work: () => Promise<number>): Promise<Cost> {
  const before = { cpuSeconds: cpuSeconds(), megabytes: megabytes(), time: performance.now() };
  let peak = before.megabytes;
  const sample = () => {
    peak = Math.max(peak, megabytes());
  };
  const sampler = setInterval(sample, SAMPLE_MS);
  const bytes = await work().finally(() => clearInterval(sampler));
  const seconds = (performance.now() - before.time) / 1000;
  sample();
  return {
    seconds,
    cpuSeconds: cpuSeconds() - before.cpuSeconds,
    megabytes: peak,
    rise: peak - before.megabytes,
    bytes,
  };
}
