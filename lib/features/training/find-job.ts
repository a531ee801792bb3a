import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { namedBy } from "@/db/rows";
import { clusters } from "@/db/schema/clusters";
import { jobs } from "@/db/schema/jobs";
import { trainingJobs } from "@/db/schema/training";
import { Refusal } from "@/lib/core/errors";

export const TRAIN = "train";

export type Training = typeof trainingJobs.$inferSelect;

export function selectJobs(tx: Database = db()) {
  return tx
    .select({ training: trainingJobs, job: jobs, cluster: clusters })
    .from(trainingJobs)
    .innerJoin(jobs, eq(jobs.id, trainingJobs.id))
    .innerJoin(clusters, eq(clusters.id, trainingJobs.clusterId));
}

export type FoundJob = Awaited<ReturnType<typeof selectJobs>>[number];

export async function findJob(nameOrId: string, tx?: Database): Promise<FoundJob> {
  const [found] = await selectJobs(tx).where(namedBy(trainingJobs, nameOrId));
  if (found) return found;
  throw new Refusal("not_found", `There is no training job "${nameOrId}".`);
}

/** Stores the changes, and applies them to `training` too, so that a step can go on with it. */
export async function change(
  training: Training,
  changes: Partial<Training>,
  tx: Database = db(),
): Promise<void> {
  await tx.update(trainingJobs).set(changes).where(eq(trainingJobs.id, training.id));
  Object.assign(training, changes);
}

export const fileStem = ({ name }: Training) => `training-${name.replace(/[^\w.-]+/g, "-")}`;
