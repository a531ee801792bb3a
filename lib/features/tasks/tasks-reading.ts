import type { Actor } from "@/lib/core/access/actor";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { readCatalogue } from "./catalogue";
import { storedNameOf } from "./data-location";
import { ownsTask } from "./store-task";

export interface ReadingTask {
  definition: TaskDefinition;
  /** The stored source; null for a shipped task. */
  source: string | null;
}

/** The shipped tasks and the actor's own that look for their rows under this name, whether or not it is taken yet. */
export async function tasksReading(actor: Actor, dataset: string): Promise<ReadingTask[]> {
  return (await readCatalogue()).entries.flatMap((entry) => {
    const row = entry.origin === "stored" ? entry.row : undefined;
    if (entry.file.kind !== "task" || (row && (row.datasetId || !ownsTask(actor, row)))) return [];
    const { definition } = entry.file;
    return storedNameOf(definition.dataset) === dataset
      ? { definition, source: row ? entry.file.source : null }
      : [];
  });
}
