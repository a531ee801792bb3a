import { and, eq, isNotNull, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { jobBatches } from "@/db/schema/jobs";
import type { Batch, Part } from "./job-kind";

/** Parts that end this close together are not worth dealing again for. */
const LINGER_MS = 2000;

const partKey = (key: string, index: number) => `${key} part ${index}`;
const partsOf = (jobId: string, key: string) => and(eq(jobBatches.jobId, jobId), eq(jobBatches.partOf, key));

/** Makes the parts that stand in for a batch. Their tickets go on from its own, past any older message's. */
export function splitBatch(tx: Database, batch: Batch, count: number): Promise<Batch[]> {
  const { jobId, key, ticket, resource, workedSeconds } = batch;
  const parts = Array.from({ length: count }, (_, index) => ({
    ...{ jobId, ticket, workedSeconds, key: partKey(key, index), partOf: key },
    resource: resource && partKey(resource, index),
  }));
  return tx.insert(jobBatches).values(parts).returning();
}

/** Once every part has finished, opens the batch again and gives it. */
export async function rejoinBatch(tx: Database, jobId: string, key: string): Promise<Batch[]> {
  if ((await tx.$count(jobBatches, and(partsOf(jobId, key), eq(jobBatches.finished, false)))) > 0) return [];
  const parts = await tx.delete(jobBatches).where(partsOf(jobId, key)).returning();
  const most = (of: "ticket" | "workedSeconds") => Math.max(...parts.map((part) => part[of]));
  return tx
    .update(jobBatches)
    .set({ finished: false, rejoined: true, ticket: most("ticket"), workedSeconds: most("workedSeconds") })
    .where(and(eq(jobBatches.jobId, jobId), eq(jobBatches.key, key)))
    .returning();
}

/** A condition on a job's batches: those for which no parts stand in. */
export function isWhole(tx: Database, jobId: string) {
  const split = and(eq(jobBatches.jobId, jobId), isNotNull(jobBatches.partOf));
  return sql`${jobBatches.key} not in ${tx.select({ key: jobBatches.partOf }).from(jobBatches).where(split)}`;
}

/** What a step knows of its part. `refresh` keeps `isOutdated` up with the other parts. */
export async function readPart(batch: Batch, key: string): Promise<Part & { refresh(): Promise<void> }> {
  const read = () => db().select().from(jobBatches).where(partsOf(batch.jobId, key)).orderBy(jobBatches.key);
  const all = await read();
  const open = all.filter(({ finished }) => !finished);
  const place = open.findIndex((part) => part.key === batch.key);
  // The servers of each part may be away while a mix of them is there, so the first then tries them all.
  const takesAll = place === 0 && open.every(({ pauseReason }) => pauseReason);
  let outdatedAt = Number.POSITIVE_INFINITY;
  return {
    index: all.findIndex((_, index) => partKey(key, index) === batch.key),
    count: all.length,
    deal: (items) => items.filter((_, index) => takesAll || index % open.length === place),
    isOutdated: () => performance.now() > outdatedAt,
    async refresh() {
      if ((await read()).filter(({ finished }) => !finished).length < open.length)
        outdatedAt = Math.min(outdatedAt, performance.now() + LINGER_MS);
    },
  };
}
