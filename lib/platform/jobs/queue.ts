import { sql } from "drizzle-orm";
import type { PgBoss } from "pg-boss";
import { connection, type Database } from "@/db/client";
import { withLocks } from "@/lib/platform/locks";
import { describeDefect, log } from "@/lib/platform/log";

export const QUEUE = "batches";

export interface BatchMessage {
  jobId: string;
  key: string;
  ticket: number;
}

const shared = globalThis as { milbenchQueue?: Promise<PgBoss> };

async function start(supervise: boolean): Promise<PgBoss> {
  const { PgBoss } = await import("pg-boss");
  const boss = new PgBoss({
    connectionString: connection().url,
    max: 3,
    schedule: false,
    supervise,
    useListenNotify: supervise,
    superviseIntervalSeconds: 2,
    monitorIntervalSeconds: 2,
    openTelemetry: { enabled: false },
  });
  boss.on("error", (error) => log("error", "queue", describeDefect(error)));
  await withLocks(["queue set-up"], async () => {
    await boss.start();
    await boss.createQueue(QUEUE, {
      notify: true,
      heartbeatSeconds: 10,
      expireInSeconds: 23 * 3600,
      // Every death of a worker uses up a retry. Failing steps are counted by the runner instead.
      retryLimit: 1000,
      retryDelay: 1,
      deleteAfterSeconds: 3600,
    });
  });
  return boss;
}

/** Only workers supervise the queue, which is what takes a dead worker's batches back. */
export function openQueue({ supervise } = { supervise: false }): Promise<PgBoss> {
  shared.milbenchQueue ??= start(supervise).catch((error) => {
    shared.milbenchQueue = undefined;
    throw error;
  });
  return shared.milbenchQueue;
}

export async function closeQueue(): Promise<void> {
  const boss = await shared.milbenchQueue;
  await boss?.stop({ timeout: 10_000 });
  shared.milbenchQueue = undefined;
}

/** The message commits or rolls back with `tx`. */
export async function enqueue(
  tx: Database,
  { jobId, key, ticket, resource }: BatchMessage & { resource: string | null },
  delaySeconds = 0,
): Promise<void> {
  const [boss, { fromDrizzle }] = await Promise.all([openQueue(), import("pg-boss")]);
  await boss.send(
    QUEUE,
    { jobId, key, ticket },
    { db: fromDrizzle(tx, sql), startAfter: delaySeconds, ...(resource && { group: { id: resource } }) },
  );
}
