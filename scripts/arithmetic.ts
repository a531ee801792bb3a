import { parentPort } from "node:worker_threads";
import type { ThreadReply, ThreadRequest } from "@/lib/adapters/embeddings/thread";
import { threadWork } from "@/lib/adapters/embeddings/thread-work";

const running = new Map<number, AbortController>();

parentPort?.on("message", async (request: ThreadRequest) => {
  const { id } = request;
  if ("abort" in request) return running.get(id)?.abort();
  const stop = new AbortController();
  running.set(id, stop);
  const reply: ThreadReply = await threadWork[request.name](request.input as never, stop.signal).then(
    (output) => ({ id, output }),
    (error) => ({ id, error }),
  );
  running.delete(id);
  parentPort?.postMessage(reply);
});
