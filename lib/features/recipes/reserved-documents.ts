import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { reservations } from "@/db/schema/corpus";
import { trainingDocuments } from "@/db/schema/lineage";
import { taskSources } from "@/db/schema/task-building";
import { countAmong } from "@/lib/core/training-data/same-documents";
import { counted } from "@/lib/features/datasets/schemas";
import type { TrainingData } from "@/lib/features/lineage";

/** A set leaves reserved documents out, but only those that were reserved when it was built. */
export async function reservedWarnings({ version }: TrainingData): Promise<string[]> {
  const used = await db().select().from(trainingDocuments).where(eq(trainingDocuments.versionId, version.id));
  if (used.length === 0) return [];
  const reserved = countAmong(used, await db().select().from(reservations));
  const sources = countAmong(used, await db().select().from(taskSources));
  return [
    reserved > 0 &&
      `It draws on ${counted(reserved, "document")} reserved for evaluation since it was built. A new set from the same sources leaves reserved documents out.`,
    sources > 0 &&
      `It draws on ${counted(sources, "document")} that tasks were made from, so the model's scores on those tasks will be marked.`,
  ].filter((warning) => warning !== false);
}
