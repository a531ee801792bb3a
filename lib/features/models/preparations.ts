import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { isLive } from "@/lib/core/jobs/progress";
import type { Job } from "@/lib/platform/jobs/job-kind";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import type { Model } from "./registry";
import { byId, type ModelSummary } from "./schemas";

const KIND = "prepare-model";

export function startPreparation(tx: Database, starter: Parameters<typeof startJob>[1], modelId: string) {
  return startJob(tx, starter, KIND, { id: modelId });
}

/** The actor's latest job for each built-in model, by the model's id. Nobody can follow another's job. */
export async function latestPreparations(actor: Actor): Promise<Map<string, Job>> {
  const all = await db().select().from(jobs).where(eq(jobs.kind, KIND)).orderBy(jobs.createdAt);
  const own = all.filter(({ createdBy }) => createdBy === userIdOf(actor));
  return new Map(own.map((job) => [byId.parse(job.input).id, job]));
}

/** A job matters while it runs, and after a failure until the model is next probed. */
export function summarizePreparation(job: Job | undefined, { probedAt }: Model): ModelSummary["job"] {
  if (job && isLive(job.status)) return { id: job.id, problem: null };
  if (job?.status !== "failed" || (probedAt && probedAt > job.createdAt)) return null;
  return { id: job.id, problem: job.message };
}
