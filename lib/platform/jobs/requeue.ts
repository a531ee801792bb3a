import { and, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { isLiveJob } from "./lifecycle";
import { enqueue, QUEUE } from "./queue";

/**
 * Sends a message for each waiting batch that has none: a backup leaves the queue out, and the queue drops
 * what has waited two weeks. A second message for a batch does no harm, as only one finds its ticket.
 */
export async function requeueLostBatches(): Promise<void> {
  const { jobId, key, ticket } = jobBatches;
  const hasNoMessage = sql`not exists (
    select from pgboss.job as message
    where message.name = ${QUEUE} and message.state < 'completed'
      and message.data @> jsonb_build_object('jobId', ${jobId}, 'key', ${key}, 'ticket', ${ticket}))`;
  const lost = await db()
    .select({ batch: jobBatches })
    .from(jobBatches)
    .innerJoin(jobs, eq(jobs.id, jobId))
    .where(and(isLiveJob, eq(jobs.attended, false), eq(jobBatches.finished, false), hasNoMessage));
  for (const { batch } of lost) await enqueue(db(), batch);
}
