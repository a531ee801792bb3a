import type { Finding } from "./benchmark";
import { type Clients, installedHome, milbench, type Target } from "./clients";
import type { Measured } from "./measure";

export const STATES = {
  stored: "MilBench, task stored",
  unseen: "MilBench, data not yet imported",
  empty: "MilBench, empty data folder",
};

export const fromEachState = (target: Target, task: string[], storedIn: string): Clients => ({
  [STATES.stored]: () => milbench(target, task, storedIn),
  [STATES.unseen]: async () => milbench(target, task, await installedHome(target)),
  [STATES.empty]: () => milbench(target, task),
});

type Shares = { time: number; memory?: number };
type Run = Measured & { tokens?: number };

export function describe(run: Run): string {
  const seconds = `${run.seconds.toFixed(run.seconds < 5 ? 2 : 1)} s`;
  if (run.tokens !== undefined) return `${seconds}, ${run.tokens} tokens`;
  return run.megabytes > 0 ? `${seconds}, ${Math.round(run.megabytes)} MB` : seconds;
}

export const listed = (runs: Record<string, Run>): Finding[] =>
  Object.entries(runs).map(([what, run]) => ({ what, measured: describe(run) }));

/** MilBench's share of the fastest peer's time and, if that has a limit, of its memory. */
export function against(what: string, own: Run, peers: Record<string, Run>, most: Shares): Finding {
  const [fastest] = Object.entries(peers).toSorted(([, a], [, b]) => a.seconds - b.seconds);
  if (!fastest) return { what, measured: describe(own) };
  const [name, peer] = fastest;
  const shares = { time: own.seconds / peer.seconds, memory: own.megabytes / peer.megabytes };
  const spell = ({ time, memory = 0 }: Shares) =>
    `${time.toPrecision(3)} of the time${most.memory ? `, ${memory.toFixed(2)} of the memory` : ""}`;
  return {
    what,
    measured: `${describe(own)}; ${spell(shares)}`,
    target: `${spell(most)} (${name})`,
    met: shares.time <= most.time && (!most.memory || shares.memory <= most.memory),
  };
}

/** MilBench from each of its states against the fastest of the others, which are then listed. */
export function judged(runs: Record<string, Run>, most: Shares): Finding[] {
  const isOwn = ([name]: [string, Run]) => Object.values(STATES).includes(name);
  const all = Object.entries(runs);
  const peers = Object.fromEntries(all.filter((entry) => !isOwn(entry)));
  return [...all.filter(isOwn).map(([what, run]) => against(what, run, peers, most)), ...listed(peers)];
}
