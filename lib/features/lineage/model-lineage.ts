import { and, eq, inArray, isNotNull, isNull } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { modelTrainingData, trainingDocuments } from "@/db/schema/lineage";
import { models } from "@/db/schema/models";
import { trainingSets } from "@/db/schema/training-sets";
import { type Actor, can, nameOf } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { type Lesson, readAncestry } from "./ancestry";
import { queueOverlapCheck } from "./overlap-job";
import { type LineageEntry, MOST_DOCUMENTS_NAMED, modelLineage } from "./schemas";

const byModel = z.object({ id: z.uuid() });
const isBuilt = isNotNull(trainingSets.versionId);

async function requireModel(id: string) {
  const [model] = await db()
    .select({ id: models.id, name: models.name })
    .from(models)
    .where(eq(models.id, id));
  if (model) return model;
  throw new Refusal("not_found", "There is no model with this id.");
}

async function describe(
  actor: Actor,
  { versionId, declaredBy, inheritedFrom }: Lesson,
): Promise<LineageEntry> {
  const { version, dataset, set } = only(
    await db()
      .select({
        version: datasetVersions,
        dataset: datasets.name,
        set: { id: trainingSets.id, name: trainingSets.name },
      })
      .from(datasetVersions)
      .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId))
      .leftJoin(trainingSets, eq(trainingSets.versionId, datasetVersions.id))
      .where(eq(datasetVersions.id, versionId)),
  );
  const documents = await db()
    .select({ file: trainingDocuments.file })
    .from(trainingDocuments)
    .where(eq(trainingDocuments.versionId, versionId))
    .orderBy(trainingDocuments.file);
  const named = can(actor, "training:manage") ? documents.slice(0, MOST_DOCUMENTS_NAMED) : [];
  return {
    name: set?.name ?? `${dataset}, version ${version.number}`,
    rows: version.splits.reduce((sum, { rows }) => sum + rows, 0),
    ...{ setId: set?.id ?? null, hash: version.hash, declaredBy, inheritedFrom },
    documents: documents.length,
    files: named.map(({ file }) => file),
  };
}

export const get = operation("models:view")
  .route({
    method: "GET",
    path: "/models/{id}/lineage",
    summary: "List what a model and its ancestors were trained on",
  })
  .input(byModel)
  .output(modelLineage)
  .handler(async ({ input, context: { actor } }) => {
    const { id } = await requireModel(input.id);
    const lessons = (await readAncestry())?.(id) ?? [];
    const sets = db()
      .select({ id: trainingSets.id, name: trainingSets.name })
      .from(trainingSets)
      .where(isBuilt);
    return {
      trainedOn: await Promise.all(lessons.map((lesson) => describe(actor, lesson))),
      sets: can(actor, "servers:manage") ? await sets.orderBy(trainingSets.name) : [],
    };
  });

export const declare = operation("servers:manage")
  .route({
    method: "PUT",
    path: "/models/{id}/lineage",
    summary: "Say which training sets a model was trained on elsewhere",
  })
  .input(
    byModel.extend({ setIds: z.array(z.uuid()).max(100).describe("They replace those declared before") }),
  )
  .output(z.object({ jobId: z.uuid().nullable().describe("The job that checks the model's scores") }))
  .handler(async ({ input: { id, setIds }, context }) => {
    const model = await requireModel(id);
    return db().transaction(async (tx) => {
      const sets = await tx
        .select()
        .from(trainingSets)
        .where(and(inArray(trainingSets.id, setIds), isBuilt));
      if (sets.length < new Set(setIds).size)
        throw invalidField("setIds", "One of these is not a built training set.");
      const declared = and(eq(modelTrainingData.modelId, id), isNotNull(modelTrainingData.declaredBy));
      await tx.delete(modelTrainingData).where(and(declared, isNull(modelTrainingData.inheritedFrom)));
      for (const { versionId } of sets) {
        const values = { modelId: id, versionId: versionId as number, declaredBy: nameOf(context.actor) };
        await tx.insert(modelTrainingData).values(values).onConflictDoNothing();
      }
      const details = { sets: sets.map(({ name }) => name) };
      await recordAudit(tx, context.actor, { action: "model.lineage", object: model, details });
      return { jobId: await queueOverlapCheck(tx, context) };
    });
  });
