import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import { ggufParts } from "./gguf-parts";
import { fingerprint } from "./model-store";
import { type RunnerAddress, type RunnerProcess, startRunnerProcess } from "./runner-process";

export interface RunnerLease extends RunnerAddress {
  release(): void;
}

interface SharedRunner extends RunnerProcess {
  leases: Set<symbol>;
  idleTimer?: NodeJS.Timeout;
}

const IDLE_MS = 3 * 60_000;

// Next.js may load this module once per route, and a model should be in memory only once.
const holder = globalThis as { milbenchRunners?: Map<string, SharedRunner> };
holder.milbenchRunners ??= new Map();
const runners = holder.milbenchRunners;

/**
 * Starts or shares this process's runner for a GGUF file. Acquiring a running one costs a `stat`, so
 * acquire for each piece of work: a runner that died is replaced then, at a new address.
 */
export async function acquireRunner(file: string): Promise<RunnerLease> {
  const absolute = path.resolve(file);
  const key = await fingerprint(ggufParts(absolute)).catch((cause: unknown) => {
    throw new Refusal("not_found", `The model file ${file} is gone or cannot be read. Add the model again.`, {
      cause,
    });
  });
  const runner = runners.get(key) ?? start(key, absolute);
  const lease = Symbol();
  runner.leases.add(lease);
  clearTimeout(runner.idleTimer);

  function release() {
    if (!runner.leases.delete(lease) || runner.leases.size > 0) return;
    runner.idleTimer = setTimeout(() => retire(key, runner), IDLE_MS).unref();
  }
  return { ...(await runner.ready), release };
}

export async function stopRunners(): Promise<void> {
  await Promise.all([...runners].map(([key, runner]) => retire(key, runner)));
}

function start(key: string, file: string): SharedRunner {
  const runner: SharedRunner = { ...startRunnerProcess(file), leases: new Set() };
  runners.set(key, runner);
  void runner.ended.then(() => forget(key, runner));
  return runner;
}

function retire(key: string, runner: SharedRunner): Promise<void> {
  forget(key, runner);
  return runner.stop();
}

function forget(key: string, runner: SharedRunner) {
  clearTimeout(runner.idleTimer);
  if (runners.get(key) === runner) runners.delete(key);
}
