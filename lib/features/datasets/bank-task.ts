import { and, eq, isNotNull } from "drizzle-orm";
import type { Database } from "@/db/client";
import { datasetVersions } from "@/db/schema/datasets";
import { tasks } from "@/db/schema/tasks";
import { Refusal } from "@/lib/core/errors";
import type { Dataset } from "./access";

async function reads(source: string, dataset: string): Promise<boolean> {
  const { parseTaskFile } = await import("@/lib/core/harness/task-file");
  try {
    const file = parseTaskFile(source);
    return file.kind === "task" && file.definition.dataset.path === dataset;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** The task that importing a bank made, which follows the bank to its next owner, and is deleted with it. */
export async function bankTaskOf(
  tx: Database,
  { id, name, ownerId }: Pick<Dataset, "id" | "name" | "ownerId">,
) {
  const asBank = and(eq(datasetVersions.datasetId, id), isNotNull(datasetVersions.bank));
  if ((await tx.$count(datasetVersions, asBank)) === 0) return undefined;
  const [task] = await tx.select().from(tasks).where(eq(tasks.name, name));
  return task?.ownerId === ownerId && (await reads(task.source, name)) ? task : undefined;
}
