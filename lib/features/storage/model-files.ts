import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { models } from "@/db/schema/models";
import { type Actor, can } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import type { StoredItem } from "./schemas";

const loadRunner = () => import("@/lib/adapters/runner");

export async function modelItems(actor: Actor): Promise<StoredItem[]> {
  // Others see only some of the models.
  const seen = can(actor, "servers:manage") || can(actor, "evaluations:all");
  return (await (await loadRunner()).listStoredModels()).map(({ id, name, bytes }) => ({
    ...{ kind: "model", id: seen ? id : null, name: seen ? name : null, bytes },
    ...{ hasPage: false, deletable: can(actor, "servers:manage") },
  }));
}

export const deleteModelFiles = operation("servers:manage")
  .route({
    method: "DELETE",
    path: "/storage/models/{id}",
    summary: "Delete a downloaded or converted model from the portal's data folder",
  })
  .input(z.object({ id: z.string().max(100) }))
  .output(z.object({ id: z.string() }))
  .handler(async ({ input: { id }, context: { actor } }) => {
    const stored = (await (await loadRunner()).listStoredModels()).find((model) => model.id === id);
    if (!stored) throw new Refusal("not_found", "No stored model has this id.");
    const inUse = await db()
      .select({ name: models.name, reference: models.reference })
      .from(models)
      .where(and(eq(models.hosting, "built-in"), isNull(models.archivedAt)));
    const user = inUse.find(({ reference }) => `${reference}/`.startsWith(`${stored.name}/`));
    if (user)
      throw new Refusal(
        "conflict",
        `The model "${user.name}" runs from these files. Remove the model first.`,
      );
    await db().transaction(async (tx) => {
      await recordAudit(tx, actor, { action: "model.delete-files", object: stored });
      await stored.remove();
    });
    return { id };
  });
