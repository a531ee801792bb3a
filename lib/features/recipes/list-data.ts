import { and, desc, eq, isNotNull, not, or } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { trainingSets } from "@/db/schema/training-sets";
import { asTrainingData, type TrainingData } from "@/lib/features/lineage";
import { isPreferenceData } from "@/lib/features/training-sets";
import { operation } from "@/lib/platform/operation";
import { type DataChoice, dataChoice } from "./schemas";

export function choiceOf({ name, kind, set, dataset, version }: TrainingData): DataChoice {
  const rowsIn = (split: string) => version.splits.find((facts) => facts.name === split)?.rows ?? 0;
  return {
    data: set
      ? { type: "set", id: set.id }
      : { type: "preferences", id: dataset.id, version: version.number },
    ...{ name, kind, rows: rowsIn("train"), validates: rowsIn("validation") > 0 },
  };
}

export const listData = operation("training:manage")
  .route({ method: "GET", path: "/training-data", summary: "List what a stage can train on, newest first" })
  .output(z.array(dataChoice))
  .handler(async () => {
    const stored = await db()
      .select({ set: trainingSets, dataset: datasets, version: datasetVersions })
      .from(datasetVersions)
      .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId))
      .leftJoin(trainingSets, eq(trainingSets.versionId, datasetVersions.id))
      .where(and(not(datasets.closeHold), or(isNotNull(trainingSets.id), isPreferenceData)))
      .orderBy(desc(datasetVersions.id));
    return stored.map(({ set, ...data }) => choiceOf(asTrainingData(data, set ?? undefined)));
  });
