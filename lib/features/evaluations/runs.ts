import { and, asc, eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import { alias, type PgSelect } from "drizzle-orm/pg-core";
import { db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { runs } from "@/db/schema/evaluations";
import { jobs } from "@/db/schema/jobs";
import { models } from "@/db/schema/models";
import { promptSets, taskVersions } from "@/db/schema/tasks";
import { type Actor, can, OPERATOR } from "@/lib/core/access/actor";
import { seesServers } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { hasDatasetRight } from "@/lib/features/datasets";
import { withMarks } from "@/lib/features/lineage";
import type { RunDetail } from "./schemas";

const judges = alias(models, "judges");
const { samplePositions: _, ...runColumns } = getTableColumns(runs);

/** A condition on `jobs`: the evaluations that the actor may follow. */
export function mayFollow(actor: Actor): SQL | undefined {
  return actor.kind === "user" && !can(actor, "evaluations:all") ? eq(jobs.createdBy, actor.id) : undefined;
}

/** Joins a query on `runs` to each run's job, prompts, task version and dataset. */
export const withTheirData = <Query extends PgSelect>(query: Query) =>
  query
    .innerJoin(jobs, eq(jobs.id, runs.evaluationId))
    .innerJoin(promptSets, eq(promptSets.id, runs.promptSetId))
    .innerJoin(taskVersions, eq(taskVersions.id, promptSets.taskVersionId))
    .innerJoin(datasetVersions, eq(datasetVersions.id, taskVersions.datasetVersionId))
    .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId));

/** Runs whose scores the actor may see, each with its task, data and model. */
export async function findRuns(actor: Actor, where: SQL | undefined, reach = mayFollow(actor)) {
  const query = db()
    .select({
      run: runColumns,
      promptSet: promptSets,
      task: {
        number: taskVersions.number,
        definition: taskVersions.definition,
        datasetVersionId: taskVersions.datasetVersionId,
      },
      dataset: datasets,
      model: { id: models.id, name: models.name, kind: models.kind },
      judge: judges.name,
      seesServers: sql<boolean>`${sql.raw(String(seesServers(actor)))}`,
      mayAudit: sql<boolean>`${hasDatasetRight(actor, "questions")}`,
    })
    .from(runs);
  const found = await withTheirData(query.$dynamic())
    .innerJoin(models, eq(models.id, runs.modelId))
    .leftJoin(judges, eq(judges.id, runs.judgeId))
    .where(and(where, reach, hasDatasetRight(actor, "scores")))
    .orderBy(asc(runs.id));
  return withMarks(found, ({ run, promptSet }) => ({
    modelId: run.modelId,
    taskVersionId: promptSet.taskVersionId,
  }));
}

export type FoundRun = Awaited<ReturnType<typeof findRuns>>[number];

export async function findRun(actor: Actor, id: number): Promise<FoundRun> {
  const [found] = await findRuns(actor, eq(runs.id, id));
  if (!found) throw new Refusal("not_found", `There is no run ${id} that you may see.`);
  return found;
}

/** For the job itself, whose rights were checked when it started. */
export function unfinishedRuns(evaluationId: string, modelId: string): Promise<FoundRun[]> {
  const ofBatch = and(eq(runs.evaluationId, evaluationId), eq(runs.modelId, modelId));
  return findRuns(OPERATOR, and(ofBatch, eq(runs.status, "unfinished")));
}

export function describeRun(found: FoundRun): RunDetail {
  const { run, promptSet, task, dataset, model, judge, mayAudit } = found;
  const { name, title } = task.definition;
  return {
    ...run,
    model,
    judge,
    task: { name, title, version: task.number, closeHold: dataset.closeHold },
    shots: promptSet.shots,
    rotated: promptSet.rotated,
    retrieval: promptSet.retrieval,
    runningScore: run.marked ? run.correct / run.marked : null,
    score: run.summary?.metrics[0] ?? null,
    verdicts: [...found.marks, ...(run.summary?.verdicts ?? [])],
    mayAudit,
    identities: found.seesServers ? run.identities : [],
    speed: run.askingSeconds > 0 ? run.timedAnswers / run.askingSeconds : null,
  };
}
