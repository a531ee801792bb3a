import { and, eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { type Dataset, ownsDataset } from "./access";
import { type DatasetVersion, findVersion, type StoredData } from "./versions";

export const noSuchDataset = () => new Refusal("not_found", "There is no dataset with this id.");

/** One version of a dataset, or else its newest. It checks no rights. */
export async function findStored(id: string, number?: number): Promise<StoredData> {
  const found = await findVersion(
    and(eq(datasets.id, id), number ? eq(datasetVersions.number, number) : undefined),
  );
  if (found) return found;
  throw number ? new Refusal("not_found", `There is no version ${number} of this dataset.`) : noSuchDataset();
}

export function requireSplit({ splits }: DatasetVersion, name: string) {
  const split = splits.find((candidate) => candidate.name === name);
  if (split) return split;
  const held = splits.map((candidate) => `"${candidate.name}"`).join(", ");
  throw new Refusal("not_found", `The dataset has no split named "${name}", only ${held}.`);
}

/** Given a transaction, it locks the dataset, so that its owner is the same when the change commits. */
export async function findOwnDataset(actor: Actor, id: string, tx?: Database): Promise<Dataset> {
  const query = (tx ?? db())
    .select({ dataset: datasets, owns: ownsDataset(actor).mapWith(Boolean) })
    .from(datasets)
    .where(eq(datasets.id, id));
  const [found] = await (tx ? query.for("no key update") : query);
  if (!found) throw noSuchDataset();
  if (found.owns) return found.dataset;
  throw new Refusal("forbidden", `Only the owner of "${found.dataset.name}" can do this.`);
}
