import { and, eq, getTableColumns } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { namedBy } from "@/db/rows";
import { datasets } from "@/db/schema/datasets";
import { jobs } from "@/db/schema/jobs";
import { taskBuilds } from "@/db/schema/task-building";
import { tasks } from "@/db/schema/tasks";
import { Refusal } from "@/lib/core/errors";
import { progressOf } from "@/lib/platform/jobs/follow";
import type { BuildSummary } from "./schemas";

const { wordCounts: _, ...COLUMNS } = getTableColumns(taskBuilds);

export function selectBuilds(on: Database = db()) {
  return on
    .select({ ...COLUMNS, job: jobs, dataset: datasets, taskId: tasks.id })
    .from(taskBuilds)
    .innerJoin(jobs, eq(jobs.id, taskBuilds.id))
    .leftJoin(datasets, eq(datasets.id, taskBuilds.datasetId))
    .leftJoin(tasks, and(eq(tasks.name, taskBuilds.name), eq(tasks.datasetId, taskBuilds.datasetId)));
}

export type Build = Awaited<ReturnType<typeof selectBuilds>>[number];

/** Given a transaction, it locks the build until that ends. */
export async function findBuild(nameOrId: string, tx?: Database): Promise<Build> {
  const named = namedBy(taskBuilds, nameOrId);
  await tx?.select({ id: taskBuilds.id }).from(taskBuilds).where(named).for("no key update");
  const [build] = await selectBuilds(tx).where(named);
  if (build) return build;
  throw new Refusal("not_found", `No task named ${nameOrId} was built from a corpus.`);
}

export async function readWordCounts(on: Database, id: string): Promise<Map<string, number>> {
  const [build] = await on
    .select({ counts: taskBuilds.wordCounts })
    .from(taskBuilds)
    .where(eq(taskBuilds.id, id));
  return new Map(build?.counts);
}

export function summarizeBuild(build: Build): BuildSummary {
  const { id, name, form, size, made } = build;
  return {
    ...{ id, name, form, size, made, corpus: build.corpusName, hasTask: build.taskId !== null },
    progress: progressOf(build.job),
    createdAt: build.createdAt.toISOString(),
  };
}
