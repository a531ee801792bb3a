import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { readAhead } from "@/db/read-ahead";
import { trainingSets } from "@/db/schema/training-sets";
import type { ExampleKind, TrainingRow } from "@/lib/core/training-data/example";
import { readExample } from "@/lib/core/training-data/read-example";
import { readRows, type StoredData } from "@/lib/features/datasets";
import type { Working } from "@/lib/platform/jobs/job-kind";
import { noteDocuments } from "./documents";

/** What a stage trains on: a built set, or a version of a preference dataset from chat votes. */
export interface TrainingData extends StoredData {
  name: string;
  kind: ExampleKind;
  set: typeof trainingSets.$inferSelect | undefined;
}

export function asTrainingData(stored: StoredData, set: TrainingData["set"]): TrainingData {
  const name = set?.name ?? `${stored.dataset.name}, version ${stored.version.number}`;
  return { ...stored, set, name, kind: set?.kind ?? "preference" };
}

export async function describeVersion(stored: StoredData): Promise<TrainingData> {
  const [set] = await db().select().from(trainingSets).where(eq(trainingSets.versionId, stored.version.id));
  return asTrainingData(stored, set);
}

export async function* readTrainingRows({ set, dataset, version }: TrainingData, split: string) {
  const source = `dataset:${dataset.name}`;
  let place = 0;
  for await (const lines of readAhead(readRows(db(), version, split))) {
    yield lines.flatMap((line): TrainingRow[] => {
      if (set) return [JSON.parse(line)];
      const [example, row] = [readExample(line, "preference"), place++];
      return example ? [{ ...example, origin: { source, row } }] : [];
    });
  }
}

/** Shows `visit` every row of every split. A set from before documents were noted gets its note here. */
export async function visitRows(
  data: TrainingData,
  { signal, report }: Working,
  visit: (row: TrainingRow, split: string) => void,
): Promise<void> {
  const { id, splits } = data.version;
  const total = splits.reduce((sum, { rows }) => sum + rows, 0);
  const files = new Map<number, string>();
  let done = 0;
  for (const { name } of splits) {
    for await (const rows of readTrainingRows(data, name)) {
      signal.throwIfAborted();
      for (const row of rows) {
        if (row.origin.documentId !== undefined) files.set(row.origin.documentId, row.origin.document ?? "");
        visit(row, name);
      }
      done += rows.length;
      report({ stage: `Checking "${data.name}" for evaluation questions`, unit: "rows", done, total });
    }
  }
  await noteDocuments(db(), id, files);
}
