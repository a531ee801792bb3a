import { formatScore, VERDICT_WORDING } from "@/lib/core/scoring/display";
import type { Estimate } from "@/lib/core/stats/intervals";
import { listSome } from "@/lib/core/text/lists";
import {
  type BoardCell,
  type BoardRow,
  type BoardTask,
  marksOfAverage,
  type ReferenceRow,
  type Standings,
} from "./schemas";

type Scored = Extract<BoardCell, { state: "scored" }>;

const MOST_TIES_NAMED = 10;

const percent = (share: number) => formatScore("acc", share);
const titleOf = (task?: BoardTask) => task?.title ?? task?.name ?? "";
const namesOf = (rows: BoardRow[]) => rows.map(({ model }) => model.name);

function leaders(averaged: BoardTask[], [best, ...others]: BoardRow[]): string {
  if (averaged.length === 0) return "No model is ranked, because no task shown is scored as a percentage.";
  if (!best?.average) return "No model is ranked, because none has a score in every task shown.";
  const score =
    averaged.length === 1
      ? `${percent(best.average.value)} on ${titleOf(averaged[0])}`
      : `an average of ${percent(best.average.value)} over ${averaged.length} tasks`;
  if (!others[0]?.rank) return `${best.model.name} is the only ranked model, with ${score}.`;
  const tied = namesOf(others.filter(({ rank }) => rank === 1));
  if (tied.length === 0)
    return `${best.model.name} is best, with ${score}, and no other model is tied with it.`;
  return `${best.model.name} scores highest, with ${score}, but ${listSome(tied, MOST_TIES_NAMED)} ${tied.length > 1 ? "are" : "is"} tied with it: the gap could be luck.`;
}

/** A lead that may come of memory is not announced without saying so. */
function leaderMarks(tasks: BoardTask[], best: BoardRow | undefined): string[] {
  if (!best?.average || !marksOfAverage(tasks, best, "average").some(({ kind }) => kind === "contaminated"))
    return [];
  return [`${best.model.name} was trained on some of these questions, so its score may show only memory.`];
}

function amongPeople(tasks: BoardTask[], best: BoardRow | undefined, references: ReferenceRow[]): string[] {
  if (!best?.average) return [];
  const { average, cells, model } = best;
  const place = ({ low, high }: Estimate, value: number, name: string) =>
    `${low > value ? "above" : high < value ? "below" : "too close to call against"} ${name} (${percent(value)})`;
  const places = references
    .filter(({ kind }) => kind === "people")
    .flatMap(({ name, scores, average: theirs }) =>
      theirs !== null
        ? place(average, theirs, name)
        : scores.flatMap((value, at) =>
            value !== null && cells[at]?.state === "scored"
              ? place(cells[at], value, `${name} on ${titleOf(tasks[at])}`)
              : [],
          ),
    );
  return places.length ? [`${model.name} is ${listSome(places)}.`] : [];
}

const DOUBTS: { label: string; meaning: string; holds: (cell: Scored) => boolean }[] = [
  ...Object.entries(VERDICT_WORDING).map(([kind, wording]) => ({
    ...wording,
    holds: (cell: Scored) => cell.verdicts.some((verdict) => verdict.kind === kind),
  })),
  { label: "Earlier run", meaning: "A newer run is incomplete.", holds: (cell) => cell.newerIncomplete },
  {
    label: "Fewer examples",
    meaning: "Some prompts lost examples to fit the model's context.",
    holds: (cell) => cell.shortened,
  },
];

function warningsOf(tasks: BoardTask[], rows: BoardRow[]): string[] {
  const doubts = DOUBTS.flatMap(({ label, meaning, holds }) => {
    const scores = rows.flatMap(({ model, cells }) =>
      cells.flatMap((cell, at) =>
        cell.state === "scored" && holds(cell) ? `${model.name} on ${titleOf(tasks[at])}` : [],
      ),
    );
    return scores.length ? `${label}: ${listSome(scores)}. ${meaning}` : [];
  });
  const unranked = rows[0]?.rank ? namesOf(rows.filter(({ rank }) => rank === null)) : [];
  const sampled = tasks.filter(({ column }) => column.sampled).map(titleOf);
  return [
    ...doubts,
    ...(unranked.length
      ? [`Not ranked, for want of a completed run in every task: ${listSome(unranked)}.`]
      : []),
    ...(sampled.length ? [`Scored on a sample of the questions: ${listSome(sampled)}.`] : []),
  ];
}

/** The board in plain words. It takes the shown tasks, and rows with the best first. */
export function headlineOf(
  tasks: BoardTask[],
  rows: BoardRow[],
  references: ReferenceRow[],
): Standings["headline"] {
  if (rows.length === 0) return { text: "No model matches the filters.", warnings: [] };
  const averaged = tasks.filter((task) => task.averaged);
  return {
    text: [
      leaders(averaged, rows),
      ...leaderMarks(tasks, rows[0]),
      ...amongPeople(tasks, rows[0], references),
    ].join(" "),
    warnings: warningsOf(tasks, rows),
  };
}
