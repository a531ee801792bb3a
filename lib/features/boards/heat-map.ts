import type { BoardRow, HeatMap } from "./schemas";
import type { ShownTask } from "./shown-tasks";

/** A smaller subject says little, and would show a board's audience how single questions went. */
const FEWEST_QUESTIONS = 5;
const MOST_SUBJECTS = 100;

const subjectsOf = ({ digests }: ShownTask) => digests.values().next().value?.subjects ?? [];
const largeEnough = (task: ShownTask) => subjectsOf(task).filter(({ n }) => n >= FEWEST_QUESTIONS);

/** The wanted task by subject, or else the first that has subjects. */
export function heatMapOf(tasks: ShownTask[], rows: BoardRow[], wanted?: string): HeatMap | null {
  const offered = tasks.filter((one) => one.task.averaged && largeEnough(one).length > 1);
  const chosen = offered.find(({ task }) => task.name === wanted) ?? offered[0];
  if (!chosen) return null;
  const columns = rows.flatMap(({ model }) => {
    const digest = chosen.digests.get(chosen.shown.completed.get(model.id)?.id ?? 0);
    return digest ? { model, scores: new Map(digest.subjects.map((slice) => [slice.name, slice])) } : [];
  });
  const largest = new Set(
    largeEnough(chosen)
      .sort((a, b) => b.n - a.n)
      .slice(0, MOST_SUBJECTS),
  );
  return {
    task: chosen.task.name,
    tasks: offered.map(({ task }) => task.name),
    models: columns.map(({ model }) => model),
    subjects: subjectsOf(chosen)
      .filter((subject) => largest.has(subject))
      .map(({ name, n }) => ({ name, n, scores: columns.map(({ scores }) => scores.get(name) ?? null) })),
    leftOut: subjectsOf(chosen).length - largest.size,
  };
}
