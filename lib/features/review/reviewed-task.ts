import { and, eq, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { column } from "@/db/rows";
import { datasetRows } from "@/db/schema/datasets";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { TaskRows } from "@/lib/core/review/task-rows";
import { sha256 } from "@/lib/core/text/sha256";
import {
  findOwnDataset,
  latestVersion,
  requireDatasetRight,
  requireSplit,
  type StoredData,
} from "@/lib/features/datasets";
import { loadData, resolveTasks } from "@/lib/features/tasks";

/** A task with the data that it reads now. */
export interface ReviewedTask extends StoredData {
  definition: TaskDefinition;
}

export async function findReviewedTask(actor: Actor, name: string): Promise<ReviewedTask> {
  const [task, ...others] = (await resolveTasks(actor, [name])).tasks;
  if (task?.definition.name !== name || others.length > 0) {
    throw new Refusal("invalid", `"${name}" is a group. Review its tasks one at a time.`);
  }
  if (task.location.kind === "hub") {
    throw new Refusal("conflict", `The data of "${name}" is not here yet. Download it on the task's page.`);
  }
  const data = await loadData(task.definition, task.location);
  await requireDatasetRight(actor, data.dataset, "questions");
  return { ...data, definition: task.definition };
}

export const definitionHash = ({ definition }: ReviewedTask) => sha256(JSON.stringify(definition));

export const rowsOf = ({ definition, version }: ReviewedTask) =>
  new TaskRows(definition, requireSplit(version, definition.scoredSplit).columns);

/** Rows of the scored split, by their ids or positions. */
export function findRows(
  on: Database,
  { definition, version }: ReviewedTask,
  by: "rowId" | "position",
  wanted: number[],
  versionId = version.id,
) {
  const ofSplit = and(eq(datasetRows.versionId, versionId), eq(datasetRows.split, definition.scoredSplit));
  return on
    .select()
    .from(datasetRows)
    .where(and(ofSplit, sql`${datasetRows[by]} = any(${column("int", wanted)})`));
}

/** Locks the dataset for its owner, and refuses if the version that they saw is no longer the newest. */
export async function lockAsOwner(
  tx: Database,
  actor: Actor,
  { dataset, version }: ReviewedTask,
  seen: number,
): Promise<void> {
  await findOwnDataset(actor, dataset.id, tx);
  if (seen === version.number && (await latestVersion(dataset.name, tx))?.version.id === version.id) return;
  throw new Refusal(
    "conflict",
    `"${dataset.name}" has a newer version than the one you saw. Load the queue again.`,
  );
}
