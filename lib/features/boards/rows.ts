import type { models } from "@/db/schema/models";
import { sum } from "@/lib/core/collections";
import { VERDICT_WORDING } from "@/lib/core/scoring/display";
import { averagesOf } from "./averages";
import { rankModels } from "./rank";
import type { EndedRun } from "./read-runs";
import type { BoardCell, BoardRow } from "./schemas";
import type { ShownTask } from "./shown-tasks";

type Model = typeof models.$inferSelect;

function cellOf({ task, shown, columns, digests }: ShownTask, modelId: string): BoardCell {
  const linkTo = (run: EndedRun) => (run.auditable ? run.id : null);
  const latest = shown.latest.get(modelId);
  if (!latest) {
    const other =
      columns.find(({ completed }) => completed.has(modelId)) ??
      columns.find(({ latest }) => latest.has(modelId));
    return other
      ? { task: task.name, state: "elsewhere", column: other.facts.key }
      : { task: task.name, state: "missing" };
  }
  const run = shown.completed.get(modelId);
  const digest = run && digests.get(run.id);
  const score = digest?.metrics.find(({ metric }) => metric === task.metric);
  if (!run || !digest || !score) return { task: task.name, state: "incomplete", runId: linkTo(latest) };
  const found = [...run.marks, ...digest.verdicts];
  const verdicts = run.auditable
    ? found
    : found.map(({ kind }) => ({ kind, message: VERDICT_WORDING[kind].meaning }));
  const { value, low, high } = score;
  return {
    task: task.name,
    state: "scored",
    value,
    low,
    high,
    verdicts,
    runId: linkTo(run),
    newerIncomplete: latest !== run,
    shortened: run.shortened > 0,
    finishedAt: run.finishedAt?.toISOString() ?? null,
  };
}

const runsOf = (tasks: ShownTask[], modelId: string) =>
  tasks.flatMap(({ shown }) => shown.completed.get(modelId) ?? []);

/** Speeds compare only over the same questions, so a model that lacks a task has none. */
function speedOf(tasks: ShownTask[], modelId: string): number | null {
  const runs = runsOf(tasks, modelId);
  if (runs.length === 0 || runs.length < tasks.length || runs.some((run) => !run.askingSeconds)) return null;
  const seconds = sum(runs.map((run) => (run.askingSeconds / run.timedAnswers) * run.total));
  return sum(runs.map((run) => run.total)) / seconds;
}

function rowOf(tasks: ShownTask[], { id, name, kind, billions, licence, profile }: Model) {
  const cells = tasks.map((shown) => cellOf(shown, id));
  const scores = cells.map((cell) => (cell.state === "scored" ? cell : null));
  return {
    model: { id, name, kind },
    facts: {
      ...{
        billions,
        licence,
        contextLength: profile?.contextLength ?? null,
        server: profile?.family ?? null,
      },
      speed: speedOf(tasks, id),
    },
    ...averagesOf(
      tasks.map(({ task }) => task),
      scores,
    ),
    cells,
  };
}

/** A row for each model, the best average first. */
export async function readRows(tasks: ShownTask[], entrants: Model[]): Promise<BoardRow[]> {
  const rows = entrants.map((model) => rowOf(tasks, model));
  const averaged = tasks.filter(({ task }) => task.averaged);
  const ranked = rows.filter(({ average }) => average);
  const ranks = await rankModels(ranked.map(({ model }) => runsOf(averaged, model.id)));
  const scoresIn = ({ cells }: Pick<BoardRow, "cells">) =>
    cells.filter(({ state }) => state === "scored").length;
  return rows
    .map((row) => {
      const rank = ranks[ranked.indexOf(row)] ?? null;
      return { ...row, rank, tied: ranks.filter((other) => other === rank).length > 1 };
    })
    .sort((a, b) => (b.average?.value ?? -1) - (a.average?.value ?? -1) || scoresIn(b) - scoresIn(a));
}
