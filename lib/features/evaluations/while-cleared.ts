import { setMaxListeners } from "node:events";
import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { datasets } from "@/db/schema/datasets";
import { Refusal } from "@/lib/core/errors";
import { type Model, requireClearance } from "@/lib/features/models";

const RECHECK_MS = 200;

interface Sending {
  datasetId: string;
  receivers: Model[];
  alsoCleared: string[];
  signal: AbortSignal;
}

/** Runs `send`, and cuts it off with a refusal once the data is close-hold and a receiver is not cleared. */
export async function whileCleared<Result>(
  { datasetId, receivers, alsoCleared, signal }: Sending,
  send: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  async function check() {
    const closeHold = and(eq(datasets.id, datasetId), eq(datasets.closeHold, true));
    if ((await db().$count(datasets, closeHold)) > 0) await requireClearance(receivers, alsoCleared);
  }
  await check();
  const refused = new AbortController();
  const either = AbortSignal.any([signal, refused.signal]);
  setMaxListeners(0, either);
  // If the database is away, the next answer's write says so.
  const watch = setInterval(
    () => check().catch((error) => error instanceof Refusal && refused.abort(error)),
    RECHECK_MS,
  );
  return send(either).finally(() => {
    clearInterval(watch);
    refused.signal.throwIfAborted();
  });
}
