import { Worker } from "node:worker_threads";
import { Refusal } from "@/lib/core/errors";
import { threadSource } from "@/lib/platform/program";
import type { ThreadWork } from "./thread-work";

export type ThreadRequest = { id: number } & ({ name: keyof ThreadWork; input: unknown } | { abort: true });
export type ThreadReply = { id: number } & ({ output: unknown } | { error: unknown });

/** The systems for which ONNX Runtime is published and PostgreSQL can be run. */
export const RUNTIME_PLATFORMS = ["linux/x64", "linux/arm64", "darwin/arm64"];

const waiting = new Map<number, (reply: ThreadReply) => void>();
let thread: Worker | undefined;
let lastId = 0;

function startThread(): Worker {
  const platform = `${process.platform}/${process.arch}`;
  if (!RUNTIME_PLATFORMS.includes(platform)) {
    const message = `Curation needs ONNX Runtime, which has no build for ${platform}. Run it on Linux.`;
    throw new Refusal("unavailable", message);
  }
  // The library reads the process's own environment, of which a thread can change only a copy.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  // Its data is in typed arrays, so the usual room for young objects would only hold garbage.
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  return new Worker(threadSource("arithmetic"), { eval: true, resourceLimits, execArgv: [] })
    .on("message", (reply: ThreadReply) => waiting.get(reply.id)?.(reply))
    .on("error", (error) => {
      thread = undefined;
      for (const [id, answer] of waiting) answer({ id, error });
    });
}

/**
 * Runs ONNX Runtime, which blocks its caller, in one thread for the whole process. An abort is waited for,
 * and the thread is never ended: either would cut native code off in the middle of a call.
 */
export async function inThread<Name extends keyof ThreadWork>(
  name: Name,
  input: Parameters<ThreadWork[Name]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<ThreadWork[Name]>>> {
  signal?.throwIfAborted();
  thread ??= startThread();
  const worker = thread;
  const id = ++lastId;
  const abort = () => worker.postMessage({ id, abort: true });
  signal?.addEventListener("abort", abort);
  worker.ref();
  const reply = await new Promise<ThreadReply>((resolve) => {
    waiting.set(id, resolve);
    worker.postMessage({ id, name, input });
  });
  waiting.delete(id);
  if (waiting.size === 0) worker.unref();
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if ("error" in reply) throw reply.error;
  return reply.output as Awaited<ReturnType<ThreadWork[Name]>>;
}
