import type { BoardTask } from "@/lib/features/boards/schemas";

const AVERAGES = [
  { key: "average", label: "Average" },
  { key: "domain", label: "Domain" },
  { key: "general", label: "General" },
] as const;

/** The averages worth a column: an area's is left out when it would repeat the overall one. */
export function shownAverages(tasks: BoardTask[]) {
  const averaged = tasks.filter((task) => task.averaged);
  return AVERAGES.map((average) => ({
    ...average,
    tasks: averaged.filter(({ area }) => average.key === "average" || area === average.key),
  })).filter(({ key, tasks }) => tasks.length > 0 && (key === "average" || tasks.length < averaged.length));
}
