import { sql } from "drizzle-orm";
import type { PgBoss } from "pg-boss";
import { connection, type Database, db } from "@/db/client";
import { isLocked, withLocks } from "@/lib/platform/locks";
import { describeDefect, log } from "@/lib/platform/log";
import type { Batch } from "./job-kind";

export const QUEUE = "batches";
const CHANNEL = "milbench_batches";
/** A batch that has worked less than this does not queue behind those that have worked for long. */
const NEW_FOR_SECONDS = 8;
/** Begins the name of a worker's connections, by which workers are counted. */
const WORKER_MARK = "milbench worker";

export interface BatchMessage {
  jobId: string;
  key: string;
  ticket: number;
  isPart?: boolean;
}

/** The lock that is held while a step of the batch runs. */
export const batchLock = (jobId: string, key: string) => `batch ${jobId} ${key}`;

const shared = globalThis as { milbenchQueue?: Promise<PgBoss> };

async function start(supervise: boolean): Promise<PgBoss> {
  const { PgBoss } = await import("pg-boss");
  const url = new URL(connection().url);
  // Otherwise the queue's driver reads `sslmode` differently from PostgreSQL's own and from ours.
  url.searchParams.set("uselibpqcompat", "true");
  const boss = new PgBoss({
    connectionString: url.href,
    application_name: supervise ? `${WORKER_MARK} ${crypto.randomUUID()}` : "milbench queue",
    max: 3,
    schedule: false,
    supervise,
    superviseIntervalSeconds: 2,
    monitorIntervalSeconds: 2,
    openTelemetry: { enabled: false },
  });
  boss.on("error", (error) => log("error", "queue", describeDefect(error)));
  await withLocks(["queue set-up"], async () => {
    await boss.start();
    await boss.createQueue(QUEUE, {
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
export async function enqueue(tx: Database, batch: Batch, delaySeconds = 0): Promise<void> {
  const [boss, { fromDrizzle }] = await Promise.all([openQueue(), import("pg-boss")]);
  const { jobId, key, ticket, resource, partOf, workedSeconds } = batch;
  const group = resource && { id: workedSeconds < NEW_FOR_SECONDS ? `${resource} new` : resource };
  const message: BatchMessage = { jobId, key, ticket, isPart: partOf !== null };
  await boss.send(QUEUE, message, {
    db: fromDrizzle(tx, sql),
    startAfter: delaySeconds,
    ...(group && { group }),
  });
  if (delaySeconds === 0) await tx.execute(sql`select pg_notify(${CHANNEL}, '')`);
}

/** Tells a worker of each new message. */
export async function onEnqueued(listener: () => void): Promise<() => Promise<void>> {
  const { unlisten } = await connection().pool.listen(CHANNEL, listener);
  return () => unlisten().catch(() => {});
}

export async function countWorkers(): Promise<number> {
  const [row] = await db().execute<{ count: number }>(sql`
    select count(distinct application_name)::int as count from pg_stat_activity
    where datname = current_database() and starts_with(application_name, ${WORKER_MARK})`);
  return row?.count ?? 0;
}

/** A taken batch whose lock is free has lost its worker. Its heartbeats would show that only later. */
export async function takeBackAbandoned(): Promise<void> {
  const taken = await db().execute<{ id: string; data: BatchMessage }>(sql`
    select id, data from pgboss.job
    where name = ${QUEUE} and state = 'active' and started_on < now() - interval '1 second'`);
  for (const { id, data } of taken) {
    // Should the worker be alive after all, the ticket makes the second message harmless.
    if (!(await isLocked(batchLock(data.jobId, data.key)))) await (await openQueue()).fail(QUEUE, id);
  }
}
