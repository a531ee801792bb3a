import { assignTopics, type FitRequest, fitTopics, type TopicModel } from "@/lib/core/curation/topic-model";
import type { PackedRows } from "@/lib/core/curation/vectors";
import type { Encoder } from "./encoder";
import { multiply } from "./multiply";

const IDLE_MS = 10_000;

let encoder: Promise<Encoder> | undefined;
let idle: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

function forgetEncoder(): void {
  encoder?.then(({ close }) => close()).catch(() => {});
  encoder = undefined;
}

/** Requests are served one by one, so that each is stored as early as it can be. */
function embed({ folder, texts }: { folder: string; texts: string[] }, signal: AbortSignal) {
  const embedding = queue.then(async () => {
    signal.throwIfAborted();
    clearTimeout(idle);
    try {
      encoder ??= import("./encoder").then(({ openEncoder }) => openEncoder(folder));
      return await (await encoder).embed(texts, signal);
    } finally {
      idle = setTimeout(forgetEncoder, IDLE_MS);
    }
  });
  queue = embedding.catch(() => {});
  return embedding;
}

/** What the arithmetic thread can be asked to do. */
export const threadWork = {
  embed,
  fit: (request: FitRequest) => fitTopics(request, multiply),
  assign: ({ model, records }: { model: TopicModel; records: PackedRows }) =>
    assignTopics(model, records, multiply),
};

export type ThreadWork = typeof threadWork;
