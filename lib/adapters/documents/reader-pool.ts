import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { Refusal, type RefusalCode } from "@/lib/core/errors";
import { threadSource } from "@/lib/platform/program";
import type { ReadDocument, ReadRequest } from "./read-document";

export type ThreadMessage =
  | { page: true }
  | { document: ReadDocument; worn: boolean }
  | { refusal: { code: RefusalCode; message: string } };

/** Each is stated in docs/limits.md. */
const LIMITS = { pageSeconds: 120, documentSeconds: 3600, megabytes: 2048 };
const IDLE_MS = 5000;

export const READERS = availableParallelism();

const idle = new Map<Worker, NodeJS.Timeout>();
const waiting: (() => void)[] = [];
let busy = 0;

function takeThread(): Worker {
  for (const [thread, timer] of idle) {
    clearTimeout(timer);
    idle.delete(thread);
    thread.ref();
    return thread;
  }
  // With twice the usual room for young objects, fewer of them live long enough to be copied.
  const resourceLimits = { maxOldGenerationSizeMb: LIMITS.megabytes, maxYoungGenerationSizeMb: 96 };
  return new Worker(threadSource("document-reader"), { eval: true, resourceLimits, execArgv: [] });
}

function keepThread(thread: Worker): void {
  const timer = setTimeout(() => {
    idle.delete(thread);
    void thread.terminate();
  }, IDLE_MS);
  idle.set(thread, timer.unref());
  thread.unref();
}

function ask(
  thread: Worker,
  request: ReadRequest,
  signal: AbortSignal,
  limits: typeof LIMITS,
): Promise<ReadDocument> {
  return new Promise((resolve, reject) => {
    function end(reusable: boolean) {
      clearTimeout(stalled);
      clearTimeout(overdue);
      signal.removeEventListener("abort", abort);
      thread
        .off("message", hear)
        .off("error", crash)
        .on("error", () => {});
      if (reusable) keepThread(thread.removeAllListeners("error"));
      else void thread.terminate();
    }
    function fail(error: unknown, reusable = false) {
      end(reusable);
      reject(error);
    }
    function hear(message: ThreadMessage) {
      if ("page" in message) stalled.refresh();
      else if ("refusal" in message) fail(new Refusal(message.refusal.code, message.refusal.message), true);
      else {
        end(!message.worn);
        resolve(message.document);
      }
    }
    const tooMuch = (what: string) =>
      new Refusal(
        "too_large",
        `${request.name} takes too ${what} to read. Split it, or print it to a new PDF.`,
      );
    const crash = (error: NodeJS.ErrnoException) =>
      fail(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? tooMuch("much memory") : error);
    const abort = () => fail(signal.reason);
    const stalled = setTimeout(() => fail(tooMuch("long")), limits.pageSeconds * 1000);
    const overdue = setTimeout(() => fail(tooMuch("long")), limits.documentSeconds * 1000);
    signal.addEventListener("abort", abort);
    thread.on("message", hear).on("error", crash).postMessage(request);
  });
}

/** Reads a document in one of this process's threads, one for each core. One that overruns is ended. */
export async function readInThread(
  request: ReadRequest,
  signal: AbortSignal,
  limits = LIMITS,
): Promise<ReadDocument> {
  if (busy < READERS) busy++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    signal.throwIfAborted();
    return await ask(takeThread(), request, signal, limits);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else busy--;
  }
}
