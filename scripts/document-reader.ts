import { parentPort } from "node:worker_threads";
import { type ReadRequest, readDocument } from "@/lib/adapters/documents/read-document";
import type { ThreadMessage } from "@/lib/adapters/documents/reader-pool";
import { Refusal } from "@/lib/core/errors";

/** WebAssembly's memory never shrinks, so a thread that has needed this much is replaced. */
const WORN_BYTES = 256 * 2 ** 20;

const tell = (message: ThreadMessage) => parentPort?.postMessage(message);

parentPort?.on("message", async (request: ReadRequest) => {
  let toldAt = Date.now();
  function onPage() {
    if (Date.now() - toldAt < 500) return;
    toldAt = Date.now();
    tell({ page: true });
  }
  try {
    const document = await readDocument(request, onPage);
    tell({ document, worn: process.memoryUsage().external > WORN_BYTES });
  } catch (error) {
    // Anything else ends the thread, whose state can no longer be trusted.
    if (!(error instanceof Refusal)) throw error;
    tell({ refusal: { code: error.code, message: error.message } });
  }
});
