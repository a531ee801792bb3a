import { and, eq, type SQL, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { datasetGrants, datasets } from "@/db/schema/datasets";
import { type Actor, can } from "@/lib/core/access/actor";
import type { Permission } from "@/lib/core/access/permissions";
import { Refusal } from "@/lib/core/errors";

export type Dataset = typeof datasets.$inferSelect;
export type DatasetRight = (typeof datasetGrants.$inferSelect)["right"];

/** What a role must allow before a grant on a close-hold dataset counts. */
export const NEEDED: Record<DatasetRight, Permission> = {
  scores: "boards:view",
  questions: "close-hold:read",
  export: "close-hold:read",
};

const WORDING: Record<DatasetRight, string> = {
  scores: "see scores on",
  questions: "see the questions of",
  export: "export",
};

/** A condition on `datasets`: the actor holds every right to it, and may grant them. */
export function ownsDataset(actor: Actor): SQL {
  if (actor.kind === "operator") return sql`true`;
  if (!can(actor, "datasets:manage")) return sql`false`;
  return sql`(${datasets.ownerId} is null or ${datasets.ownerId} = ${actor.id})`;
}

export async function isOwner(actor: Actor, id: string, on: Database = db()): Promise<boolean> {
  return (await on.$count(datasets, and(eq(datasets.id, id), ownsDataset(actor)))) > 0;
}

/** A condition on `datasets`. A public dataset gives every right to anyone whose role reaches it. */
export function hasDatasetRight(actor: Actor, right: DatasetRight): SQL {
  if (actor.kind === "operator") return sql`true`;
  if (!can(actor, NEEDED[right])) return sql`(not ${datasets.closeHold})`;
  const granted = db()
    .select({ id: datasetGrants.datasetId })
    .from(datasetGrants)
    .where(and(eq(datasetGrants.userId, actor.id), eq(datasetGrants.right, right)));
  return sql`(not ${datasets.closeHold} or ${ownsDataset(actor)} or ${datasets.id} in ${granted})`;
}

export async function holdsDatasetRight(
  actor: Actor,
  dataset: Dataset,
  right: DatasetRight,
): Promise<boolean> {
  if (!dataset.closeHold) return true;
  return (await db().$count(datasets, and(eq(datasets.id, dataset.id), hasDatasetRight(actor, right)))) > 0;
}

export async function requireDatasetRight(
  actor: Actor,
  dataset: Dataset,
  right: DatasetRight,
): Promise<void> {
  if (await holdsDatasetRight(actor, dataset, right)) return;
  const fix = can(actor, NEEDED[right])
    ? "Its owner can grant that right."
    : "Your role never holds that right.";
  const message = `You may not ${WORDING[right]} the close-hold dataset "${dataset.name}". ${fix}`;
  throw new Refusal("forbidden", message, { details: { datasetId: dataset.id, right } });
}

/** Passes on a long download's pieces, and breaks off if the right is withdrawn meanwhile. */
export async function* whileRightHolds<Piece>(
  actor: Actor,
  dataset: Dataset,
  right: DatasetRight,
  pieces: AsyncIterable<Piece>,
): AsyncGenerator<Piece> {
  for await (const piece of pieces) {
    if (actor.kind === "user") await requireDatasetRight(actor, dataset, right);
    yield piece;
  }
}
