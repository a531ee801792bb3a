import { createHash } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { only, storable } from "@/db/rows";
import { datasets, datasetVersions, type SplitFacts } from "@/db/schema/datasets";
import { Refusal } from "@/lib/core/errors";
import type { Dataset } from "./access";
import { latestVersion, type StoredData } from "./versions";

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
  signal?: AbortSignal;
  onRows?(count: number): void;
}

/** Columns are listed from this many rows of each split. */
const ROWS_FOR_COLUMNS = 200;

type BatchSink = (lines: string, split: SplitFacts) => Promise<unknown>;

async function scan(splits: SplitSource[], signal?: AbortSignal, sink?: BatchSink) {
  const hash = createHash("sha256");
  const facts: SplitFacts[] = [];
  for (const source of splits.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const split: SplitFacts = { name: storable(source.name), rows: 0, columns: [] };
    hash.update(`${JSON.stringify(split.name)}\n`);
    for await (const batch of source.rows()) {
      signal?.throwIfAborted();
      if (batch.length === 0) continue;
      const named = batch.slice(0, Math.max(0, ROWS_FOR_COLUMNS - split.rows));
      split.columns = [
        ...new Set([...split.columns, ...named.flatMap((row) => Object.keys(JSON.parse(row)))]),
      ];
      const lines = batch.join("\n");
      hash.update(lines).update("\n");
      await sink?.(lines, split);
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

/** Adds a version to a dataset, in flat memory. It appears whole when `tx` commits, or not at all. */
export async function storeVersion(tx: Database, storing: Storing): Promise<StoredData> {
  await tx.insert(datasets).values(storing.dataset).onConflictDoNothing();
  const dataset = only(
    await tx.select().from(datasets).where(eq(datasets.name, storing.dataset.name)).for("no key update"),
  );
  if (storing.dataset.closeHold && !dataset.closeHold) {
    throw new Refusal(
      "conflict",
      `"${dataset.name}" is a public dataset. Give close-hold rows another name.`,
    );
  }
  const number = ((await latestVersion(dataset.name, tx))?.version.number ?? 0) + 1;
  const draft = { datasetId: dataset.id, number, hash: "", splits: [], origin: storable(storing.origin) };
  const { id } = only(await tx.insert(datasetVersions).values(draft).returning({ id: datasetVersions.id }));
  let stored = 0;
  const scanned = await scan(storing.splits, storing.signal, async (lines, split) => {
    const { count } = (await tx.execute(sql`
      insert into dataset_rows (version_id, split, position, row_id, data)
      select ${id}, ${split.name}, ${split.rows} + n - 1, ${stored} + n - 1, line
      from string_to_table(${lines}, E'\n') with ordinality as given (line, n)`)) as unknown as {
      count: number;
    };
    stored += count;
    storing.onRows?.(stored);
  });
  if (stored === 0) throw new Refusal("invalid", `${storing.origin} has no rows.`);
  const version = only(
    await tx.update(datasetVersions).set(scanned).where(eq(datasetVersions.id, id)).returning(),
  );
  return { dataset, version };
}
