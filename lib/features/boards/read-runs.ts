import { and, desc, eq, inArray, ne, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { db } from "@/db/client";
import { datasets } from "@/db/schema/datasets";
import { runs } from "@/db/schema/evaluations";
import { models } from "@/db/schema/models";
import { promptSets, taskVersions } from "@/db/schema/tasks";
import { type Actor, can } from "@/lib/core/access/actor";
import { hasDatasetRight } from "@/lib/features/datasets";
import { mayFollow, withTheirData } from "@/lib/features/evaluations";
import { withMarks } from "@/lib/features/lineage";

function mayAudit(viewer: Actor): SQL {
  if (!can(viewer, "answers:view")) return sql`false`;
  return sql`(${and(hasDatasetRight(viewer, "questions"), mayFollow(viewer))}) is true`;
}

/** The ended runs that meet `condition`, newest first, without their bulky summaries. */
export async function readRuns(viewer: Actor, condition: SQL | undefined) {
  const judges = alias(models, "judges");
  const query = db()
    .select({
      id: runs.id,
      modelId: runs.modelId,
      status: runs.status,
      promptSetId: runs.promptSetId,
      method: runs.method,
      chat: runs.chat,
      judgeId: runs.judgeId,
      judge: judges.name,
      finishedAt: runs.finishedAt,
      total: runs.total,
      shortened: runs.shortened,
      askingSeconds: runs.askingSeconds,
      timedAnswers: runs.timedAnswers,
      sampleSize: runs.sampleSize,
      size: promptSets.size,
      shots: promptSets.shots,
      rotated: promptSets.rotated,
      retrieval: promptSets.retrieval,
      taskVersionId: taskVersions.id,
      task: taskVersions.taskName,
      version: taskVersions.number,
      closeHold: datasets.closeHold,
      auditable: mayAudit(viewer).mapWith(Boolean),
    })
    .from(runs);
  const ended = await withTheirData(query.$dynamic())
    .leftJoin(judges, eq(judges.id, runs.judgeId))
    .where(and(ne(runs.status, "unfinished"), condition))
    .orderBy(sql`${runs.finishedAt} desc nulls last`, desc(runs.id));
  return withMarks(ended, (run) => run);
}

export type EndedRun = Awaited<ReturnType<typeof readRuns>>[number];

export async function readSummaries(ids: number[]) {
  const rows = await db()
    .select({ id: runs.id, summary: runs.summary })
    .from(runs)
    .where(inArray(runs.id, ids));
  return new Map(rows.map(({ id, summary }) => [id, summary]));
}

export async function readPromptSets(ids: number[]) {
  const rows = await db()
    .select({
      id: promptSets.id,
      shape: promptSets.shape,
      definition: taskVersions.definition,
      dataId: taskVersions.datasetVersionId,
    })
    .from(promptSets)
    .innerJoin(taskVersions, eq(taskVersions.id, promptSets.taskVersionId))
    .where(inArray(promptSets.id, ids));
  return new Map(rows.map((row) => [row.id, row]));
}
