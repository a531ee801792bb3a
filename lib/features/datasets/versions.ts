import { and, asc, desc, eq, gte, lt, type SQL } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { datasetRows, datasets, datasetVersions } from "@/db/schema/datasets";
import { Refusal } from "@/lib/core/errors";
import type { Dataset } from "./access";

export type DatasetVersion = typeof datasetVersions.$inferSelect;

export interface StoredData {
  dataset: Dataset;
  version: DatasetVersion;
}

const PAGE_ROWS = 2000;

/** The newest version that meets a condition on `datasets` and `dataset_versions`. */
export async function findVersion(
  where: SQL | undefined,
  on: Database = db(),
): Promise<StoredData | undefined> {
  const [found] = await on
    .select({ dataset: datasets, version: datasetVersions })
    .from(datasetVersions)
    .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId))
    .where(where)
    .orderBy(desc(datasetVersions.id))
    .limit(1);
  return found;
}

export function latestVersion(name: string, on?: Database): Promise<StoredData | undefined> {
  return findVersion(eq(datasets.name, name), on);
}

/** A split's rows as JSON text, in order, a page at a time. It checks no rights. */
export async function* readRows(
  on: Database,
  version: DatasetVersion,
  split: string,
  limit = Number.POSITIVE_INFINITY,
): AsyncGenerator<string[]> {
  const count = Math.min(limit, version.splits.find(({ name }) => name === split)?.rows ?? 0);
  for (let from = 0; from < count; from += PAGE_ROWS) {
    const range = and(
      gte(datasetRows.position, from),
      lt(datasetRows.position, Math.min(count, from + PAGE_ROWS)),
    );
    const rows = await on
      .select({ data: datasetRows.data })
      .from(datasetRows)
      .where(and(eq(datasetRows.versionId, version.id), eq(datasetRows.split, split), range))
      .orderBy(asc(datasetRows.position));
    if (rows.length === 0) throw new Refusal("conflict", "The dataset was deleted while it was being read.");
    yield rows.map((row) => row.data);
  }
}
