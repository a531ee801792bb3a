import { eq, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { column } from "@/db/rows";
import { datasets } from "@/db/schema/datasets";
import { taskBuilds } from "@/db/schema/task-building";
import { tasks } from "@/db/schema/tasks";
import { Refusal } from "@/lib/core/errors";
import { type Cited, fromRow, type Item, toRow } from "@/lib/core/task-building/forms";
import { measureShortcuts } from "@/lib/core/task-building/shortcuts";
import { type DatasetVersion, latestVersion, readRows, storeVersion } from "@/lib/features/datasets";
import { type Build, readWordCounts } from "./find-build";

const SPLIT = "test";
/** Ten times the largest build. Only an import can make a version that long. */
const MOST_MEASURED = 100_000;

export async function readItems(on: Database, { form }: Build, version: DatasetVersion): Promise<Item[]> {
  const items: Item[] = [];
  for await (const rows of readRows(on, version, SPLIT, MOST_MEASURED))
    items.push(...rows.flatMap((row) => fromRow(form, JSON.parse(row)) ?? []));
  return items;
}

export async function measureVersion(on: Database, build: Build, version: DatasetVersion) {
  const report = measureShortcuts(await readItems(on, build, version), await readWordCounts(on, build.id));
  return { ...report, versionId: version.id };
}

/** Makes the dataset and the task, which belong to all evaluators. */
async function createTask(tx: Database, build: Build): Promise<string> {
  const { name } = build;
  const { taskSourceOf } = await import("./task-source");
  const [dataset] = await tx
    .insert(datasets)
    .values({ name, closeHold: true })
    .onConflictDoNothing()
    .returning();
  const values = { name, source: await taskSourceOf(build), datasetId: dataset?.id };
  const [task] = await tx.insert(tasks).values(values).onConflictDoNothing().returning();
  if (dataset && task) return dataset.id;
  throw new Refusal(
    "conflict",
    `Another task or dataset has taken the name "${name}". Delete that one, and try again.`,
  );
}

/** Adds questions to a build's task, as a new version with its sources and shortcuts. `tx` holds the build's lock. */
export async function storeQuestions(tx: Database, build: Build, items: Cited[]): Promise<DatasetVersion> {
  const datasetId = build.datasetId ?? (await createTask(tx, build));
  const { version } = await storeVersion(tx, {
    dataset: { name: build.name, closeHold: build.dataset?.closeHold ?? true, ownerId: null },
    origin: `Generated from the corpus ${build.corpusName}`,
    appendTo: (await latestVersion(build.name, tx))?.version,
    splits: [
      {
        name: SPLIT,
        async *rows() {
          yield items.map((item) => JSON.stringify(toRow(build.form, item)));
        },
      },
    ],
  });
  const cited = column("int", [...new Set(items.map(({ passage }) => passage.documentId))]);
  await tx.execute(sql`
    insert into task_sources (dataset_id, document_id, hash, signature, citation)
    select ${datasetId}, document_id, hash, signature, citation from build_documents
    where build_id = ${build.id} and document_id = any(${cited})
    on conflict do nothing`);
  const shortcuts = await measureVersion(tx, build, version);
  await tx.update(taskBuilds).set({ datasetId, shortcuts }).where(eq(taskBuilds.id, build.id));
  return version;
}
