import { createHash } from "node:crypto";
import { eq, max, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { only, storable } from "@/db/rows";
import {
  type BankFacts,
  datasetRows,
  datasets,
  datasetVersions,
  type SplitFacts,
} from "@/db/schema/datasets";
import { Refusal } from "@/lib/core/errors";
import type { Dataset } from "./access";
import { type DatasetVersion, latestVersion, readRows, type StoredData } from "./versions";

/** A split's rows, as batches of one-line JSON objects. */
export interface SplitSource {
  name: string;
  rows(): AsyncIterable<string[]>;
}

export interface Storing {
  /** Used only if no dataset has this name yet. The caller checks its right to add to one that has. */
  dataset: Pick<Dataset, "name" | "closeHold" | "ownerId">;
  origin: string;
  splits: SplitSource[];
  /** The version whose rows come first in each split, keeping their positions and ids. */
  appendTo?: DatasetVersion;
  bank?: BankFacts;
  signal?: AbortSignal;
  onRows?(count: number): void;
}

/** Columns are listed from this many rows of each split, and from the first row of each later batch. */
const ROWS_FOR_COLUMNS = 200;

type BatchSink = (lines: string, count: number, split: SplitFacts) => Promise<unknown>;

async function scan(splits: SplitSource[], signal?: AbortSignal, sink?: BatchSink) {
  const hash = createHash("sha256");
  const facts: SplitFacts[] = [];
  for (const source of splits.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const split: SplitFacts = { name: storable(source.name), rows: 0, columns: [] };
    hash.update(`${JSON.stringify(split.name)}\n`);
    for await (const batch of source.rows()) {
      signal?.throwIfAborted();
      if (batch.length === 0) continue;
      // A later file, or an appended exam, may bring columns of its own.
      const named = batch.slice(0, Math.max(1, ROWS_FOR_COLUMNS - split.rows));
      split.columns = [
        ...new Set([...split.columns, ...named.flatMap((row) => Object.keys(JSON.parse(row)))]),
      ];
      const lines = batch.join("\n");
      hash.update(lines).update("\n");
      await sink?.(lines, batch.length, split);
      split.rows += batch.length;
    }
    facts.push(split);
  }
  return { hash: hash.digest("hex"), splits: facts };
}

/** The hash that these rows would be stored under, so that a copy already stored can be used instead. */
export async function hashOf(splits: SplitSource[], signal?: AbortSignal): Promise<string> {
  return (await scan(splits, signal)).hash;
}

function afterRowsOf(tx: Database, earlier: DatasetVersion, added: SplitSource[]): SplitSource[] {
  const names = new Set([...earlier.splits, ...added].map(({ name }) => name));
  return [...names].map((name) => ({
    name,
    async *rows() {
      yield* readRows(tx, earlier, name);
      yield* added.find((split) => split.name === name)?.rows() ?? [];
    },
  }));
}

/** Copies a version's rows into another, and gives the first row id that is still free. */
async function carryRows(tx: Database, from: DatasetVersion, toId: number): Promise<number> {
  await tx.execute(sql`
    insert into dataset_rows (version_id, split, position, row_id, data)
    select ${toId}, split, position, row_id, data from dataset_rows where version_id = ${from.id}`);
  const last = tx.select({ id: max(datasetRows.rowId) }).from(datasetRows);
  // A repair may have dropped the last rows, whose ids stay taken.
  return (only(await last.where(eq(datasetRows.versionId, from.repairOf ?? from.id))).id ?? -1) + 1;
}

/** Adds a version to a dataset, in flat memory. It appears whole when `tx` commits, or not at all. */
export async function storeVersion(tx: Database, storing: Storing): Promise<StoredData> {
  await tx.insert(datasets).values(storing.dataset).onConflictDoNothing();
  const dataset = only(
    await tx.select().from(datasets).where(eq(datasets.name, storing.dataset.name)).for("no key update"),
  );
  if (storing.dataset.closeHold && !dataset.closeHold) {
    throw new Refusal(
      "conflict",
      `"${dataset.name}" is a public dataset. Give close-hold rows another name, or mark them public (--public).`,
    );
  }
  const number = ((await latestVersion(dataset.name, tx))?.version.number ?? 0) + 1;
  const { appendTo, bank } = storing;
  const draft = {
    datasetId: dataset.id,
    number,
    hash: "",
    splits: [],
    origin: storable(storing.origin),
    bank,
  };
  const { id } = only(await tx.insert(datasetVersions).values(draft).returning({ id: datasetVersions.id }));
  let stored = 0;
  const firstId = appendTo ? await carryRows(tx, appendTo, id) : 0;
  const splits = appendTo ? afterRowsOf(tx, appendTo, storing.splits) : storing.splits;
  let inserting: Promise<unknown> | undefined;
  const scanned = await scan(splits, storing.signal, async (lines, count, split) => {
    const carried = appendTo?.splits.find(({ name }) => name === split.name)?.rows ?? 0;
    if (split.rows < carried) return;
    await inserting;
    // The next batch is read while the database stores this one. A failure is thrown by the next wait.
    inserting = tx
      .execute(sql`
        insert into dataset_rows (version_id, split, position, row_id, data)
        select ${id}, ${split.name}, ${split.rows} + n - 1, ${firstId + stored} + n - 1, line
        from string_to_table(${lines}, E'\n') with ordinality as given (line, n)`)
      .execute();
    inserting.catch(() => {});
    stored += count;
    storing.onRows?.(stored);
  });
  await inserting;
  if (stored === 0) throw new Refusal("invalid", `${storing.origin} has no rows.`);
  const version = only(
    await tx.update(datasetVersions).set(scanned).where(eq(datasetVersions.id, id)).returning(),
  );
  return { dataset, version };
}
