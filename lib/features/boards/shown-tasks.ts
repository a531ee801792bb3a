import { isAveraged } from "@/lib/core/scoring/display";
import { planMetrics } from "@/lib/core/scoring/metrics";
import type { RunSummary } from "@/lib/core/scoring/summary";
import { columnsByTask, type RunColumn } from "./columns";
import { type EndedRun, readPromptSets, readSummaries } from "./read-runs";
import { remembered } from "./remember";
import type { BoardTask, BoardView } from "./schemas";

export type Digest = Pick<RunSummary, "metrics" | "verdicts" | "subjects" | "passages">;

export interface ShownTask {
  task: BoardTask;
  shown: RunColumn;
  columns: RunColumn[];
  /** Of the shown column's completed runs, by id. */
  digests: Map<number, Digest>;
}

const readDigests = remembered(async (runs: EndedRun[]) => {
  const digests = new Map<number, Digest>();
  for (const [id, summary] of await readSummaries(runs.map((run) => run.id))) {
    if (!summary) continue;
    const { metrics, verdicts, subjects, passages } = summary;
    digests.set(id, { metrics, verdicts, subjects, passages });
  }
  return digests;
});

/** Every task that has runs, hidden ones included, each with the column that the view chooses. */
export async function chooseColumns(ended: EndedRun[], view: BoardView): Promise<ShownTask[]> {
  const chosen = [...columnsByTask(ended).values()].flatMap((columns) => {
    const shown = columns.find(({ facts }) => view.column.includes(facts.key)) ?? columns[0];
    return shown ? [{ shown, columns }] : [];
  });
  const [promptSets, digestsByTask] = await Promise.all([
    readPromptSets(chosen.map(({ shown }) => shown.newest.promptSetId)),
    Promise.all(chosen.map(({ shown }) => readDigests([...shown.completed.values()]))),
  ]);
  return chosen
    .flatMap(({ shown, columns }, place) => {
      const { task: name, closeHold, method, promptSetId } = shown.newest;
      const promptSet = promptSets.get(promptSetId);
      const [metric] = promptSet ? planMetrics(promptSet.definition.scoring, method) : [];
      const digests = digestsByTask[place];
      if (!promptSet || !metric || !digests) return [];
      const { title, summary, area } = promptSet.definition;
      const hidden = view.hide.includes(name);
      const scoring = { metric: metric.key, higherIsBetter: metric.higherIsBetter };
      const baselines = metric.aggregation === "proportion" ? promptSet.shape : null;
      const task: BoardTask = {
        ...{ name, title, summary, area, closeHold, hidden, ...scoring },
        averaged: !hidden && isAveraged(scoring),
        chance: baselines?.chance ?? null,
        majority: baselines?.majority?.share ?? null,
        passages: digests.values().next().value?.passages ?? null,
        column: shown.facts,
        columns: columns.map(({ facts }) => facts),
      };
      return { task, shown, columns, digests };
    })
    .sort((a, b) => a.task.name.localeCompare(b.task.name, "en", { numeric: true }));
}
