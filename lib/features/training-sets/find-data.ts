import { and, eq, not } from "drizzle-orm";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { Refusal } from "@/lib/core/errors";
import type { StageData } from "@/lib/core/recipes/recipe";
import { findVersion } from "@/lib/features/datasets";
import { describeVersion, type TrainingData } from "@/lib/features/lineage";
import { PREFERENCES_ORIGIN } from "@/lib/features/votes/schemas";
import { findBuiltSet } from "./read-sets";

export const isPreferenceData = and(eq(datasetVersions.origin, PREFERENCES_ORIGIN), not(datasets.closeHold));

/** All trainers share it. It checks no permission. */
export async function findTrainingData(data: StageData): Promise<TrainingData> {
  if (data.type === "set") return describeVersion(await findBuiltSet(data.id));
  const named = and(eq(datasets.id, data.id), eq(datasetVersions.number, data.version));
  const stored = await findVersion(and(named, isPreferenceData));
  if (stored) return describeVersion(stored);
  throw new Refusal("not_found", "There is no such preference dataset.");
}
