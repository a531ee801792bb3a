import { asc, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import type { Dataset, DatasetVersion } from "@/lib/features/datasets";
import { readTaskData } from "@/lib/features/tasks";

export interface EvaluationData {
  dataset: Dataset;
  versions: DatasetVersion[];
  /** Empty for a bank or close-hold dataset that no task reads yet. */
  definitions: TaskDefinition[];
}

/** Every dataset that must stay out of training, public ones first, and the tasks whose data is not here. */
export async function readEvaluationData(): Promise<{ held: EvaluationData[]; lacking: string[] }> {
  const { readers, lacking } = await readTaskData();
  const stored = await db()
    .select({ dataset: datasets, version: datasetVersions })
    .from(datasetVersions)
    .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId))
    .orderBy(asc(datasets.closeHold), asc(datasets.name), asc(datasetVersions.id));
  const byId = new Map<string, EvaluationData>();
  for (const { dataset, version } of stored) {
    const data = byId.get(dataset.id) ?? { dataset, versions: [], definitions: [] };
    byId.set(dataset.id, data);
    data.versions.push(version);
  }
  for (const { datasetId, definition } of readers) byId.get(datasetId)?.definitions.push(definition);
  const held = [...byId.values()].filter(
    ({ dataset, versions, definitions }) =>
      dataset.closeHold || definitions.length > 0 || versions.some(({ bank }) => bank),
  );
  return { held, lacking };
}
