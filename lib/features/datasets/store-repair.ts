import { and, eq, inArray, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { column, only } from "@/db/rows";
import { datasetRows, datasetVersions } from "@/db/schema/datasets";
import { Refusal } from "@/lib/core/errors";
import { hashOf } from "./store-version";
import { findVersion, readRows, type StoredData } from "./versions";

export interface RowRepair {
  rowId: number;
  /** The new row as one line of JSON, or null to leave it out. */
  data: string | null;
}

/** Adds a version with some rows of one split replaced or left out. `tx` must hold the dataset's lock. */
export async function storeRepair(
  tx: Database,
  { dataset, version }: StoredData,
  split: string,
  repairs: RowRepair[],
): Promise<StoredData> {
  const retired = repairs.filter(({ data }) => data === null).length;
  const splits = version.splits.map((facts) =>
    facts.name === split ? { ...facts, rows: facts.rows - retired } : facts,
  );
  if (splits.some(({ name, rows }) => name === split && rows === 0)) {
    throw new Refusal("invalid", "That would retire every question. Keep at least one.");
  }
  const { id: _, createdAt: __, ...kept } = version;
  const origin = version.repairOf === null ? `${version.origin}, repaired` : version.origin;
  const values = {
    ...kept,
    number: version.number + 1,
    origin,
    splits,
    repairOf: version.repairOf ?? version.id,
  };
  const draft = only(await tx.insert(datasetVersions).values(values).returning());
  // Without statistics on a fresh version, the planner would go through the repairs once for every row.
  await tx.execute(sql`set local enable_nestloop = off`);
  await tx.execute(sql`
    insert into dataset_rows (version_id, split, position, row_id, data)
    select ${draft.id}, split, row_number() over (partition by split order by position) - 1, row_id,
      coalesce(repair.data, earlier.data)
    from dataset_rows as earlier left join unnest(
      ${column(
        "int",
        repairs.map(({ rowId }) => rowId),
      )}, ${column(
        "text",
        repairs.map(({ data }) => data),
      )}
    ) as repair (id, data) on repair.id = row_id
    where version_id = ${version.id} and (repair.id is null or repair.data is not null)`);
  await tx.execute(sql`set local enable_nestloop to default`);
  const hash = await hashOf(splits.map(({ name }) => ({ name, rows: () => readRows(tx, draft, name) })));
  await tx.update(datasetVersions).set({ hash }).where(eq(datasetVersions.id, draft.id));
  return { dataset, version: { ...draft, hash } };
}

/** The newest repair of these rows, or the rows themselves if they were never repaired. */
export async function asRepaired(data: StoredData): Promise<StoredData> {
  const copies = db()
    .select({ id: datasetVersions.id })
    .from(datasetVersions)
    .where(eq(datasetVersions.hash, data.version.hash));
  const repaired = await findVersion(inArray(datasetVersions.repairOf, copies));
  return repaired && repaired.dataset.closeHold === data.dataset.closeHold ? repaired : data;
}

/** Each row's id and a digest of its data, in the order of the split. */
function readRowIds(versionId: number, split: string) {
  return db()
    .select({ id: datasetRows.rowId, digest: sql<string>`hashtextextended(${datasetRows.data}, 0)::text` })
    .from(datasetRows)
    .where(and(eq(datasetRows.versionId, versionId), eq(datasetRows.split, split)))
    .orderBy(datasetRows.position);
}

/**
 * For each position in a split of one version, that of the row with the same id in another, or -1; and
 * the positions of the rows whose data differs there.
 */
export async function matchRows(fromId: number, toId: number, split: string) {
  const [own, others] = await Promise.all([readRowIds(fromId, split), readRowIds(toId, split)]);
  const positionOf = new Map(others.map(({ id }, position) => [id, position]));
  const positions = Int32Array.from(own, ({ id }) => positionOf.get(id) ?? -1);
  const changed = own.flatMap(({ digest }, position) => {
    const other = others[positions[position] ?? -1];
    return other && other.digest !== digest ? position : [];
  });
  return { positions, changed };
}
