import { and, eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { datasetGrants, datasets } from "@/db/schema/datasets";
import { tasks } from "@/db/schema/tasks";
import type { Dataset } from "./access";
import { bankTaskOf } from "./bank-task";

/** Gives a dataset, with its bank's task, to a user or (null) to all evaluators. */
export async function changeOwner(tx: Database, dataset: Dataset, ownerId: string | null): Promise<void> {
  const task = await bankTaskOf(tx, dataset);
  if (task) await tx.update(tasks).set({ ownerId, authorId: ownerId }).where(eq(tasks.id, task.id));
  await tx.update(datasets).set({ ownerId }).where(eq(datasets.id, dataset.id));
  if (ownerId === null) return;
  // An owner needs no grants, and old ones must not come back to life at the next handing on.
  await tx
    .delete(datasetGrants)
    .where(and(eq(datasetGrants.datasetId, dataset.id), eq(datasetGrants.userId, ownerId)));
}
