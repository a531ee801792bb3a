import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { trainingDocuments } from "@/db/schema/lineage";
import { taskSources } from "@/db/schema/task-building";
import { countAmong } from "@/lib/core/training-data/same-documents";
import { counted } from "@/lib/features/datasets/schemas";
import type { TrainingData } from "@/lib/features/lineage";

/** A set leaves reserved documents out, but only those that were reserved when it was built. */
export async function reservedWarnings({ version }: TrainingData): Promise<string[]> {
  const used = await db().select().from(trainingDocuments).where(eq(trainingDocuments.versionId, version.id));
  const count = countAmong(used, await db().select().from(taskSources));
  if (count === 0) return [];
  return [
    `It draws on ${counted(count, "document")} that tasks were made from. Scores on those tasks will be marked.`,
  ];
}
