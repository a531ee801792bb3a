import { and, arrayOverlaps, eq, isNull, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { models } from "@/db/schema/models";
import { taskSources } from "@/db/schema/task-building";
import { taskVersions } from "@/db/schema/tasks";
import type { Actor } from "@/lib/core/access/actor";
import { hasDatasetRight, ownsDataset } from "@/lib/features/datasets";
import { operation } from "@/lib/platform/operation";
import { AUDIENCE_ROLES, type BoardChoices, boardChoices } from "./schemas";

export async function readChoices(actor: Actor): Promise<BoardChoices> {
  const [tasks, everyModel, viewers] = await Promise.all([
    db()
      .select({
        name: taskVersions.taskName,
        closeHold: sql<boolean>`bool_or(${datasets.closeHold})`,
        generated: sql<boolean>`bool_or(${datasets.id} in (select dataset_id from ${taskSources}))`,
        shareable: sql<boolean>`bool_and(not ${datasets.closeHold} or (${ownsDataset(actor)}) is true)`,
      })
      .from(taskVersions)
      .innerJoin(datasetVersions, eq(datasetVersions.id, taskVersions.datasetVersionId))
      .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId))
      .where(hasDatasetRight(actor, "scores"))
      .groupBy(taskVersions.taskName)
      .orderBy(taskVersions.taskName),
    db().select({ id: models.id, name: models.name, kind: models.kind }).from(models).orderBy(models.name),
    db()
      .select({ id: users.id, name: users.name, email: users.email })
      .from(users)
      .where(and(isNull(users.disabledAt), arrayOverlaps(users.roles, [...AUDIENCE_ROLES])))
      .orderBy(users.name),
  ]);
  return { tasks, models: everyModel, users: viewers };
}

export const choices = operation("boards:manage")
  .route({
    method: "GET",
    path: "/board-choices",
    summary: "List the tasks, models and users that your boards can name",
  })
  .output(boardChoices)
  .handler(({ context }) => readChoices(context.actor));
