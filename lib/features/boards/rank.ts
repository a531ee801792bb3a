import { averageGroup } from "@/lib/core/scoring/group";
import type { BoardRow, BoardTask } from "./schemas";

/** Sums of equal scores in another order can differ in their last bits. */
const SAME = 1e-12;

function averageOf(cells: BoardRow["cells"]): BoardRow["average"] {
  const scores = cells.filter((cell) => cell.state === "scored");
  if (scores.length < cells.length) return null;
  const metrics = scores.map((score) => ({
    ...score,
    metric: "score",
    stderr: null,
    n: 1,
    higherIsBetter: true,
  }));
  const [average] = averageGroup([{ metrics }], { metric: "score", weightBySize: false });
  return average ? { value: average.value, low: average.low, high: average.high } : null;
}

/** Gives an average and a rank to each model that has a score in every averaged task; best first. */
export function rankRows(tasks: BoardTask[], rows: Pick<BoardRow, "model" | "cells">[]): BoardRow[] {
  const averaged = new Set(tasks.filter((task) => task.averaged).map(({ name }) => name));
  const scored = rows.map((row) => ({
    ...row,
    average: averageOf(row.cells.filter(({ task }) => averaged.has(task))),
  }));
  const values = scored.flatMap(({ average }) => average?.value ?? []);
  const rankOf = (value: number) => 1 + values.filter((other) => other > value + SAME).length;
  const scoresIn = ({ cells }: Pick<BoardRow, "cells">) =>
    cells.filter(({ state }) => state === "scored").length;
  return scored
    .map((row) => ({ ...row, rank: row.average && rankOf(row.average.value) }))
    .sort((a, b) => (a.rank ?? rows.length + 1) - (b.rank ?? rows.length + 1) || scoresIn(b) - scoresIn(a));
}
