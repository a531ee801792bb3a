import { eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { datasetRows, datasets, datasetVersions } from "@/db/schema/datasets";
import { runs } from "@/db/schema/evaluations";
import { jobTrainingData, modelTrainingData } from "@/db/schema/lineage";
import { promptPrefixes, promptSets, questions, tasks, taskVersions } from "@/db/schema/tasks";
import { trainingSets } from "@/db/schema/training-sets";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { refuseIfReferenced } from "@/lib/platform/dependents";
import { operation } from "@/lib/platform/operation";
import type { Dataset } from "./access";
import { bankTaskOf } from "./bank-task";
import { findOwnDataset } from "./find-dataset";
import { keepPathOfMarking, passOnCloseHold, requirePublicSource } from "./pass-marking";
import { byDatasetId } from "./schemas";

export const markDataset = operation("datasets:manage")
  .route({ method: "PUT", path: "/datasets/{id}/marking", summary: "Mark a dataset public or close-hold" })
  .input(byDatasetId.extend({ closeHold: z.boolean() }))
  .output(byDatasetId)
  .handler(({ input: { id, closeHold }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const dataset = await findOwnDataset(actor, id, tx);
      if (dataset.closeHold === closeHold) return { id };
      await tx.update(datasets).set({ closeHold }).where(eq(datasets.id, id));
      await (closeHold ? passOnCloseHold(tx, actor, dataset) : requirePublicSource(tx, id));
      await recordAudit(tx, actor, { action: "dataset.mark", object: dataset, details: { closeHold } });
      return { id };
    }),
  );

/** Removes the rows of all versions or of one, and the prompts that were written from them. */
export async function deleteContents(tx: Database, dataset: Dataset, versionId?: number): Promise<void> {
  await keepPathOfMarking(tx, dataset.id, versionId);
  const ofDataset = versionId ? eq(datasetVersions.id, versionId) : eq(datasetVersions.datasetId, dataset.id);
  const versionIds = tx.select({ id: datasetVersions.id }).from(datasetVersions).where(ofDataset);
  const onData = inArray(taskVersions.datasetVersionId, versionIds);
  const ofTasks = inArray(
    promptSets.taskVersionId,
    tx.select({ id: taskVersions.id }).from(taskVersions).where(onData),
  );
  const setIds = tx.select({ id: promptSets.id }).from(promptSets).where(ofTasks);
  if ((await tx.$count(runs, inArray(runs.promptSetId, setIds))) > 0) {
    throw new Refusal(
      "conflict",
      `Results depend on "${dataset.name}", so it cannot be deleted. Delete their evaluations first.`,
    );
  }
  for (const users of [jobTrainingData, modelTrainingData]) {
    if ((await tx.$count(users, inArray(users.versionId, versionIds))) === 0) continue;
    const user = users === jobTrainingData ? "A training job uses" : "A model was trained on";
    throw new Refusal("conflict", `${user} "${dataset.name}", so it cannot be deleted.`);
  }
  await tx.delete(questions).where(inArray(questions.promptSetId, setIds));
  await tx.delete(promptPrefixes).where(inArray(promptPrefixes.promptSetId, setIds));
  await tx.delete(promptSets).where(ofTasks);
  await tx.delete(taskVersions).where(onData);
  await tx.delete(datasetRows).where(inArray(datasetRows.versionId, versionIds));
  await tx.delete(datasetVersions).where(ofDataset);
}

async function refuseTrainingSet(tx: Database, { id, name }: Dataset): Promise<void> {
  const versionIds = tx
    .select({ id: datasetVersions.id })
    .from(datasetVersions)
    .where(eq(datasetVersions.datasetId, id));
  if ((await tx.$count(trainingSets, inArray(trainingSets.versionId, versionIds))) === 0) return;
  throw new Refusal("conflict", `"${name}" holds a training set. A trainer deletes it on the set's page.`);
}

export async function removeDataset(tx: Database, actor: Actor, dataset: Dataset) {
  const { id } = dataset;
  const task = await bankTaskOf(tx, dataset);
  if (task) await tx.delete(tasks).where(eq(tasks.id, task.id));
  const [reader] = await tx.select().from(tasks).where(eq(tasks.datasetId, id));
  if (reader) {
    throw new Refusal(
      "conflict",
      `"${dataset.name}" holds the files of the task "${reader.name}". Delete the task first.`,
    );
  }
  await refuseTrainingSet(tx, dataset);
  await deleteContents(tx, dataset);
  await tx.delete(datasets).where(eq(datasets.id, id));
  await recordAudit(tx, actor, {
    action: "dataset.delete",
    object: dataset,
    details: { task: task?.name },
  });
  return { id };
}

export const deleteDataset = operation("datasets:manage")
  .route({ method: "DELETE", path: "/datasets/{id}", summary: "Delete a dataset that no result depends on" })
  .input(byDatasetId)
  .output(byDatasetId)
  .handler(({ input: { id }, context: { actor } }) =>
    db()
      .transaction(async (tx) => removeDataset(tx, actor, await findOwnDataset(actor, id, tx)))
      .catch(refuseIfReferenced),
  );
