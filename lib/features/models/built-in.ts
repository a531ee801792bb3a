import type { Endpoint } from "@/lib/adapters/inference";
import { probeModel } from "@/lib/adapters/inference";
import type { ServerProfile } from "@/lib/core/inference/profile";
import type { StepContext } from "@/lib/platform/jobs/job-kind";

export interface Watcher {
  signal?: AbortSignal;
  report?: StepContext["report"];
}

const STAGES = { download: "Downloading the model", convert: "Converting the model" };

/** Loaded on first use, so that a command which talks to a server never pays for it. */
export const loadRunner = () => import("@/lib/adapters/runner");

/** Downloads and converts the model unless that is done, and starts a runner for it. */
export async function openBuiltIn(reference: string, { signal, report }: Watcher) {
  const { prepareModel, acquireRunner } = await loadRunner();
  const { file } = await prepareModel(reference, {
    signal,
    onProgress: ({ stage, ...bytes }) => report?.({ stage: STAGES[stage], unit: "bytes", ...bytes }),
  });
  const runner = await acquireRunner(file);
  const endpoint: Endpoint = { url: runner.url, apiKey: runner.apiKey, cleared: true };
  return { endpoint, servedName: runner.model, release: runner.release };
}

/** Refuses a name that the Hub lacks or the runner cannot run, and stops where the long work begins. */
export async function checkHubModel(name: string, signal?: AbortSignal): Promise<void> {
  const begun = new AbortController();
  const options = {
    signal: AbortSignal.any([begun.signal, signal ?? []].flat()),
    onProgress: () => begun.abort(),
  };
  await (await loadRunner()).prepareModel(name, options).catch((error) => {
    if (!begun.signal.aborted) throw error;
  });
}

export async function probeBuiltIn(reference: string, watcher: Watcher): Promise<ServerProfile> {
  const { endpoint, servedName, release } = await openBuiltIn(reference, watcher);
  try {
    return await probeModel(endpoint, servedName, watcher.signal);
  } finally {
    release();
  }
}
