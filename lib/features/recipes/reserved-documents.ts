import { db } from "@/db/client";
import { reservations } from "@/db/schema/corpus";
import { taskSources } from "@/db/schema/task-building";
import { counted } from "@/lib/core/text/numbers";
import { countingDrawnOn, type TrainingData } from "@/lib/features/lineage";

/** A set leaves reserved documents out, but only those that were reserved when it was built. */
export async function reservedWarnings({ version }: TrainingData): Promise<string[]> {
  const countDrawnOn = await countingDrawnOn(version.id);
  const reserved = countDrawnOn(await db().select().from(reservations));
  const sources = countDrawnOn(await db().select().from(taskSources));
  return [
    reserved > 0 &&
      `It draws on ${counted(reserved, "document")} reserved for evaluation since it was built. A new set from the same sources leaves reserved documents out.`,
    sources > 0 &&
      `It draws on ${counted(sources, "document")} that tasks were made from, so the model's scores on those tasks will be marked.`,
  ].filter((warning) => warning !== false);
}
