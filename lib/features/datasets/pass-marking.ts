import { and, eq } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { Database } from "@/db/client";
import { curations, embeddingSets } from "@/db/schema/curation";
import { datasetGrants, datasets, datasetVersions } from "@/db/schema/datasets";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import type { Dataset } from "./access";
import { changeOwner } from "./change-owner";

const sources = alias(datasets, "sources");

const curatedSets = (tx: Database) =>
  tx
    .select({ source: sources, curated: datasets })
    .from(curations)
    .innerJoin(datasets, eq(datasets.id, curations.datasetId))
    .innerJoin(embeddingSets, eq(embeddingSets.id, curations.setId))
    .innerJoin(datasetVersions, eq(datasetVersions.id, embeddingSets.versionId))
    .innerJoin(sources, eq(sources.id, datasetVersions.datasetId));

/** All that was curated from a dataset, and in turn from that. */
export async function curatedFrom(tx: Database, id: string): Promise<Dataset[]> {
  const found: Dataset[] = [];
  for (const { curated } of await curatedSets(tx).where(eq(sources.id, id)))
    found.push(curated, ...(await curatedFrom(tx, curated.id)));
  return found;
}

/** Marks all that was curated from a dataset close-hold too, and gives it to that dataset's owner. */
export async function passOnCloseHold(tx: Database, actor: Actor, source: Dataset): Promise<void> {
  for (const curated of await curatedFrom(tx, source.id)) {
    await tx.update(datasets).set({ closeHold: true }).where(eq(datasets.id, curated.id));
    if (curated.ownerId !== source.ownerId) {
      await changeOwner(tx, curated, source.ownerId);
      // Whoever made the copy never had a say in who sees these questions.
      await tx.delete(datasetGrants).where(eq(datasetGrants.datasetId, curated.id));
    }
    const details = { closeHold: true, source: source.name };
    await recordAudit(tx, actor, { action: "dataset.mark", object: curated, details });
  }
}

/** Refuses to delete a version, or a curated dataset, through which a marking would reach another dataset. */
export async function keepPathOfMarking(tx: Database, id: string, versionId?: number): Promise<void> {
  if (!versionId && (await tx.$count(curations, eq(curations.datasetId, id))) === 0) return;
  const [link] = await curatedSets(tx).where(
    versionId ? eq(datasetVersions.id, versionId) : eq(sources.id, id),
  );
  if (!link) return;
  const message = `"${link.curated.name}" was curated from this, and follows its marking. Delete that first.`;
  throw new Refusal("conflict", message);
}

export async function requirePublicSource(tx: Database, id: string): Promise<void> {
  const [held] = await curatedSets(tx).where(and(eq(datasets.id, id), eq(sources.closeHold, true)));
  if (!held) return;
  const message = `"${held.curated.name}" was curated from the close-hold dataset "${held.source.name}". Mark that public first.`;
  throw new Refusal("conflict", message);
}
