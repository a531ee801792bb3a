import { and, eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { datasetVersions } from "@/db/schema/datasets";
import { jobTrainingData, modelTrainingData } from "@/db/schema/lineage";
import { trainingSets } from "@/db/schema/training-sets";
import { OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { StageData, TrainingRecipe } from "@/lib/core/recipes/recipe";
import { inheritLineage } from "./ancestry";
import { queueOverlapCheck } from "./overlap-job";

function versionOf(tx: Database, data: StageData) {
  if (data.type === "set")
    return tx.select({ id: trainingSets.versionId }).from(trainingSets).where(eq(trainingSets.id, data.id));
  const named = and(eq(datasetVersions.datasetId, data.id), eq(datasetVersions.number, data.version));
  return tx.select({ id: datasetVersions.id }).from(datasetVersions).where(named);
}

/** Keeps a job's data from being deleted. The recipe names its data by id, as `acceptRecipe` gives it. */
export async function holdTrainingData(tx: Database, jobId: string, recipe: TrainingRecipe): Promise<void> {
  for (const { data } of recipe.stages) {
    const [version] = await versionOf(tx, data);
    if (!version?.id) throw new Refusal("conflict", "The training data has just been deleted.");
    await tx.insert(jobTrainingData).values({ jobId, versionId: version.id }).onConflictDoNothing();
  }
}

export async function releaseTrainingData(tx: Database, jobId: string): Promise<void> {
  await tx.delete(jobTrainingData).where(eq(jobTrainingData.jobId, jobId));
}

/** Records that a model came of a job: of the data that the job holds, and of all that its base model came of. */
export async function recordLineage(tx: Database, modelId: string, { base }: TrainingRecipe, jobId: string) {
  for (const { versionId } of await tx
    .select()
    .from(jobTrainingData)
    .where(eq(jobTrainingData.jobId, jobId))) {
    await tx
      .insert(modelTrainingData)
      .values({ modelId, versionId })
      .onConflictDoUpdate({
        target: [modelTrainingData.modelId, modelTrainingData.versionId],
        set: { declaredBy: null, inheritedFrom: null },
      });
  }
  if (base.type === "trained") await inheritLineage(tx, base.modelId, modelId);
  await queueOverlapCheck(tx, { actor: OPERATOR });
}
