import { and, eq, inArray, lte, type SQL } from "drizzle-orm";
import { db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { models } from "@/db/schema/models";
import { taskVersions } from "@/db/schema/tasks";
import type { Actor } from "@/lib/core/access/actor";
import { headlineOf } from "./headline";
import { heatMapOf } from "./heat-map";
import { readRuns } from "./read-runs";
import { referenceRows } from "./references";
import { readRows } from "./rows";
import type { BoardSettings, BoardView, Standings } from "./schemas";
import { chooseColumns } from "./shown-tasks";

export interface Scope {
  viewer: Actor;
  /** The condition on `datasets` under which the viewer sees a score. */
  seesScores: SQL | undefined;
  /** Without one, every task and model that has results. */
  board?: Pick<BoardSettings, "tasks" | "modelIds" | "references">;
}

/** The tasks and models that a view shows. */
export async function readEntries({ viewer, seesScores, board }: Scope, view: BoardView) {
  const onBoard =
    board && and(inArray(taskVersions.taskName, board.tasks), inArray(runs.modelId, board.modelIds));
  const ended = await readRuns(viewer, and(seesScores, onBoard));
  const wanted = and(
    inArray(models.id, board?.modelIds ?? [...new Set(ended.map(({ modelId }) => modelId))]),
    view.kind && eq(models.kind, view.kind),
    view.maxSize ? lte(models.billions, view.maxSize) : undefined,
  );
  const [everyTask, entrants] = await Promise.all([
    chooseColumns(ended, view),
    db().select().from(models).where(wanted).orderBy(models.name),
  ]);
  return { everyTask, shownTasks: everyTask.filter(({ task }) => !task.hidden), entrants };
}

export async function readStandings(scope: Scope, view: BoardView): Promise<Standings> {
  const { everyTask, shownTasks, entrants } = await readEntries(scope, view);
  const shown = shownTasks.map(({ task }) => task);
  const rows = await readRows(shownTasks, entrants);
  const references = referenceRows(shown, scope.board?.references ?? []);
  return {
    headline: headlineOf(shown, rows, references),
    tasks: everyTask.map(({ task }) => task),
    rows,
    references,
    heatMap: heatMapOf(shownTasks, rows, view.subjects),
  };
}
