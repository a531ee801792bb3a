import { and, inArray, type SQL } from "drizzle-orm";
import { db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { models } from "@/db/schema/models";
import { taskVersions } from "@/db/schema/tasks";
import type { Actor } from "@/lib/core/access/actor";
import { isShare, VERDICT_WORDING } from "@/lib/core/scoring/display";
import { planMetrics } from "@/lib/core/scoring/metrics";
import type { RunSummary } from "@/lib/core/scoring/summary";
import { columnsByTask, type RunColumn } from "./columns";
import { rankRows } from "./rank";
import { type EndedRun, readPromptSets, readRuns, readSummaries } from "./read-runs";
import type { BoardCell, BoardTask, BoardView, Standings } from "./schemas";

interface Scope {
  viewer: Actor;
  /** The condition on `datasets` under which the viewer sees a score. */
  seesScores: SQL | undefined;
  /** Without one, every task and model that has results. */
  board?: { tasks: string[]; modelIds: string[] };
}

interface ShownTask {
  task: BoardTask;
  shown: RunColumn;
  columns: RunColumn[];
}

async function chooseColumns(ended: EndedRun[], view: BoardView): Promise<ShownTask[]> {
  const chosen = [...columnsByTask(ended).values()].flatMap((columns) => {
    const shown = columns.find(({ facts }) => view.column.includes(facts.key)) ?? columns[0];
    return shown ? [{ shown, columns }] : [];
  });
  const promptSets = await readPromptSets(chosen.map(({ shown }) => shown.newest.promptSetId));
  return chosen
    .flatMap(({ shown, columns }) => {
      const { task: name, closeHold, method, promptSetId } = shown.newest;
      const promptSet = promptSets.get(promptSetId);
      const [metric] = promptSet ? planMetrics(promptSet.definition.scoring, method) : [];
      if (!promptSet || !metric) return [];
      const hidden = view.hide.includes(name);
      const task: BoardTask = {
        name,
        title: promptSet.definition.title,
        summary: promptSet.definition.summary,
        closeHold,
        hidden,
        metric: metric.key,
        higherIsBetter: metric.higherIsBetter,
        averaged: !hidden && metric.higherIsBetter && isShare(metric.key),
        chance: metric.aggregation === "proportion" ? promptSet.shape.chance : null,
        column: shown.facts,
        columns: columns.map(({ facts }) => facts),
      };
      return { task, shown, columns };
    })
    .sort((a, b) => a.task.name.localeCompare(b.task.name, "en", { numeric: true }));
}

function cellOf(
  { task, shown, columns }: ShownTask,
  modelId: string,
  summaries: Map<number, RunSummary | null>,
): BoardCell {
  const linkTo = (run: EndedRun) => (run.auditable ? run.id : null);
  const latest = shown.latest.get(modelId);
  if (!latest) {
    const other =
      columns.find(({ completed }) => completed.has(modelId)) ??
      columns.find(({ latest }) => latest.has(modelId));
    return other ? { state: "elsewhere", column: other.facts.key } : { state: "missing" };
  }
  const run = shown.completed.get(modelId);
  const summary = run && summaries.get(run.id);
  const score = summary?.metrics.find(({ metric }) => metric === task.metric);
  if (!run || !summary || !score) return { state: "incomplete", runId: linkTo(latest) };
  const verdicts = run.auditable
    ? summary.verdicts
    : summary.verdicts.map(({ kind }) => ({ kind, message: VERDICT_WORDING[kind].meaning }));
  const { value, low, high } = score;
  return { state: "scored", value, low, high, verdicts, newerIncomplete: latest !== run, runId: linkTo(run) };
}

export async function readStandings(
  { viewer, seesScores, board }: Scope,
  view: BoardView,
): Promise<Standings> {
  const onBoard =
    board && and(inArray(taskVersions.taskName, board.tasks), inArray(runs.modelId, board.modelIds));
  const ended = await readRuns(viewer, and(seesScores, onBoard));
  const everyTask = await chooseColumns(ended, view);
  const shownTasks = everyTask.filter(({ task }) => !task.hidden);
  const [summaries, entrants] = await Promise.all([
    readSummaries(shownTasks.flatMap(({ shown }) => [...shown.completed.values()].map(({ id }) => id))),
    db()
      .select({ id: models.id, name: models.name, kind: models.kind })
      .from(models)
      .where(inArray(models.id, board?.modelIds ?? [...new Set(ended.map(({ modelId }) => modelId))]))
      .orderBy(models.name),
  ]);
  const tasks = everyTask.map(({ task }) => task);
  const rows = entrants.map((model) => ({
    model,
    cells: shownTasks.map((shown) => ({ task: shown.task.name, ...cellOf(shown, model.id, summaries) })),
  }));
  return { tasks, rows: rankRows(tasks, rows) };
}
