import { eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { models } from "@/db/schema/models";
import type { Actor } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { isNameTaken, lockRegistry, type Model } from "./registry";
import type { ModelDetails } from "./schemas";

export async function checkParent(tx: Database, parentId: string, childId?: string): Promise<void> {
  const parents = new Map((await tx.select().from(models)).map((model) => [model.id, model.parentId]));
  if (!parents.has(parentId))
    throw invalidField("parentId", "That parent model has been removed. Choose another.");
  for (let ancestor: string | null | undefined = parentId; ancestor; ancestor = parents.get(ancestor)) {
    if (ancestor === childId) {
      throw invalidField(
        "parentId",
        "A model cannot descend from itself. Choose a parent that was not made from it.",
      );
    }
  }
}

/** Checks the details that are given, for a new model or for `existing`. */
export async function checkDetails(
  tx: Database,
  details: Partial<ModelDetails>,
  existing?: Model,
): Promise<void> {
  const { name, parentId, ownerId } = details;
  if (name && (await isNameTaken(tx, name, existing?.id))) {
    const message = `A model, in use or archived, is already named "${name}". Choose another name.`;
    throw new Refusal("conflict", message, { details: { field: "name" } });
  }
  if (parentId) await checkParent(tx, parentId.toLowerCase(), existing?.id);
  if (ownerId && ownerId !== existing?.ownerId) {
    const [owner] = await tx.select({ roles: users.roles }).from(users).where(eq(users.id, ownerId));
    if (!owner?.roles.includes("trainer"))
      throw invalidField("ownerId", "A model's owner must have the trainer role.");
  }
}

/** This name if it is free, or else with the first free number. */
export async function freeName(tx: Database, wanted: string): Promise<string> {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted} (${number})`;
    if (!(await isNameTaken(tx, name))) return name;
  }
}

export async function insertModel(
  tx: Database,
  actor: Actor,
  values: typeof models.$inferInsert,
  urls: string[],
): Promise<Model> {
  await checkDetails(tx, values);
  const probedAt = values.profile ? new Date() : null;
  const model = only(
    await tx
      .insert(models)
      .values({ ...values, probedAt })
      .returning(),
  );
  const { kind, parentId, ownerId, reference } = model;
  const details = { kind, parentId, ownerId, reference, urls };
  await recordAudit(tx, actor, { action: "model.add", object: model, details });
  return model;
}

/** A model whose weights exist, and to which an administrator can give its first server. */
export async function addUnservedModel(
  tx: Database,
  actor: Actor,
  wanted: Pick<Model, "name" | "reference" | "ownerId">,
): Promise<Model> {
  await lockRegistry(tx);
  const name = await freeName(tx, wanted.name);
  return insertModel(tx, actor, { ...wanted, name, kind: "fine-tuned", hosting: "server" }, []);
}

export async function unarchive(tx: Database, actor: Actor, model: Model): Promise<void> {
  if (!model.archivedAt) return;
  await tx.update(models).set({ archivedAt: null }).where(eq(models.id, model.id));
  await recordAudit(tx, actor, { action: "model.restore", object: model });
}
