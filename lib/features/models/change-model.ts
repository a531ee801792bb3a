import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { models } from "@/db/schema/models";
import { Refusal } from "@/lib/core/errors";
import { bequeathLineage, queueOverlapCheck } from "@/lib/features/lineage";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { startPreparation } from "./preparations";
import { probeAgain } from "./refresh-profile";
import { changeRegistry, hasResults, readModel } from "./registry";
import { byId, modelDetails, modelSummary } from "./schemas";
import { checkDetails, unarchive } from "./store-model";
import { summarizeModel } from "./summarize-models";

export const update = operation("servers:manage")
  .route({ method: "PATCH", path: "/models/{id}", summary: "Change a model's name and details" })
  .input(modelDetails.partial().extend(byId.shape))
  .output(modelSummary)
  .handler(async ({ input: { id, ...details }, context: { actor } }) => {
    await changeRegistry(async (tx) => {
      const model = await readModel(id, tx);
      await checkDetails(tx, details, model);
      const { name, kind, parentId, ownerId, billions, licence } = model;
      const from = { name, kind, parentId, ownerId, billions, licence };
      await tx
        .update(models)
        .set({ ...details, name: details.name ?? name })
        .where(eq(models.id, id));
      if (details.parentId) await queueOverlapCheck(tx, { actor });
      await recordAudit(tx, actor, { action: "model.update", object: model, details: { from, to: details } });
    });
    return summarizeModel(actor, id);
  });

export const remove = operation("servers:manage")
  .route({
    method: "DELETE",
    path: "/models/{id}",
    summary: "Remove a model, or archive it if it has results",
  })
  .input(byId)
  .output(z.object({ archived: z.boolean() }))
  .handler(({ input: { id }, context: { actor } }) =>
    changeRegistry(async (tx) => {
      // A run that is being stored holds the row, and is then seen.
      await tx.select({ id: models.id }).from(models).where(eq(models.id, id)).for("update");
      const model = await readModel(id, tx);
      const archived = await hasResults(id, tx);
      if (archived) await tx.update(models).set({ archivedAt: new Date() }).where(eq(models.id, id));
      else {
        await bequeathLineage(tx, id);
        await tx.delete(models).where(eq(models.id, id));
      }
      await recordAudit(tx, actor, { action: archived ? "model.archive" : "model.remove", object: model });
      return { archived };
    }),
  );

export const restore = operation("servers:manage")
  .route({ method: "POST", path: "/models/{id}/restore", summary: "Put an archived model back in use" })
  .input(byId)
  .output(modelSummary)
  .handler(async ({ input: { id }, context: { actor } }) => {
    await changeRegistry(async (tx) => unarchive(tx, actor, await readModel(id, tx)));
    return summarizeModel(actor, id);
  });

export const probe = operation("servers:manage")
  .route({
    method: "POST",
    path: "/models/{id}/probe",
    summary: "Probe a model's replicas again, or start a job that probes a built-in model",
  })
  .input(byId)
  .output(modelSummary)
  .handler(async ({ input: { id }, context, signal }) => {
    const model = await readModel(id);
    await db().transaction(async (tx) => {
      if (model.hosting === "built-in") await startPreparation(tx, context, id);
      await recordAudit(tx, context.actor, { action: "model.probe", object: model });
    });
    if (model.hosting === "server") {
      // What went wrong is a finding, which the summary tells replica by replica.
      await probeAgain(model, { signal }).catch((error) => error instanceof Refusal || Promise.reject(error));
    }
    return summarizeModel(context.actor, id);
  });
