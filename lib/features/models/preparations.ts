import { and, eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { isLiveJob, startJob } from "@/lib/platform/jobs/lifecycle";
import { byId } from "./schemas";

const KIND = "prepare-model";

export function startPreparation(tx: Database, starter: Parameters<typeof startJob>[1], modelId: string) {
  return startJob(tx, starter, KIND, { id: modelId });
}

/** The jobs that this actor can follow, by the id of the built-in model that each prepares. */
export async function preparations(actor: Actor): Promise<Map<string, string>> {
  const live = await db()
    .select()
    .from(jobs)
    .where(and(eq(jobs.kind, KIND), isLiveJob))
    .orderBy(jobs.createdAt);
  const own = live.filter(({ createdBy }) => createdBy === userIdOf(actor));
  return new Map(own.map((job) => [byId.parse(job.input).id, job.id]));
}
