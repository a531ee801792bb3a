import { and, eq, ne } from "drizzle-orm";
import type { Database } from "@/db/client";
import { models } from "@/db/schema/models";
import { trainingJobs } from "@/db/schema/training";
import { type Actor, can } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordLineage } from "@/lib/features/lineage";
import { currentStarter } from "@/lib/platform/jobs/starter";
import { change, type FoundJob, type Training } from "./find-job";

/** Whoever started the job, with the rights that they hold today. */
export async function starterOf({ job }: FoundJob): Promise<Actor> {
  const actor = await currentStarter(job);
  if (can(actor, "training:manage")) return actor;
  throw new Refusal(
    "forbidden",
    "Whoever started this job is no longer a trainer. Its weights are kept on the cluster.",
  );
}

/** Makes a registered model this job's result: fine-tuned, with its parent and the data that it learnt from. */
export async function claimModel(tx: Database, training: Training, modelId: string): Promise<void> {
  const { id, parentId, recipe } = training;
  if (modelId === parentId)
    throw new Refusal("invalid", "Training changed nothing: the weights are the parent's.");
  // The same recipe and seed can give the same weights twice, and those are one model.
  const twins = await tx.$count(
    trainingJobs,
    and(eq(trainingJobs.modelId, modelId), ne(trainingJobs.id, id)),
  );
  if (twins === 0)
    await tx
      .update(models)
      .set({ kind: "fine-tuned", parentId: parentId ?? undefined })
      .where(eq(models.id, modelId));
  await recordLineage(tx, modelId, recipe, id);
  await change(training, { modelId }, tx);
}
