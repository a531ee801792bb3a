import { averagesOf } from "./averages";
import type { BoardSettings, BoardTask, ReferenceRow } from "./schemas";

/** What people score and what takes no knowledge, on the tasks shown. A row with no score is left out. */
export function referenceRows(tasks: BoardTask[], entered: BoardSettings["references"]): ReferenceRow[] {
  function row(
    name: string,
    kind: ReferenceRow["kind"],
    valueIn: (task: BoardTask) => number | null | undefined,
  ) {
    const scores = tasks.map((task) => (task.averaged ? valueIn(task) : null) ?? null);
    const exact = scores.map((value) => (value === null ? null : { value, low: value, high: value }));
    const { average, domain, general } = averagesOf(tasks, exact);
    const averages = {
      average: average?.value ?? null,
      domain: domain?.value ?? null,
      general: general?.value ?? null,
    };
    return scores.some((score) => score !== null) ? [{ name, kind, scores, ...averages }] : [];
  }
  return [
    ...[...new Set(entered.map(({ name }) => name))].flatMap((name) =>
      row(
        name,
        "people",
        (task) => entered.find((one) => one.name === name && one.task === task.name)?.value,
      ),
    ),
    ...row("Always the commonest answer", "baseline", (task) => task.majority),
    ...row("Guessing", "baseline", (task) => task.chance),
  ];
}
