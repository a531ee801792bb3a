import { formatDifference, isShare, marksAmong, VERDICT_WORDING } from "@/lib/core/scoring/display";
import { listSome } from "@/lib/core/text/lists";
import type { AverageChange, Change, Comparison, TaskChange } from "./schemas";

const WORDS = { better: "better", worse: "worse", unclear: "not clearly different" };

const AVERAGES = { overall: "on average", domain: "on domain tasks", general: "on general tasks" };

function clause({ change, difference, low, high }: Change, where: string, metric = "acc"): string {
  const [size, from, to] = [difference, low, high].map((value) => formatDifference(metric, value));
  return `${WORDS[change]} ${where} (${size}${isShare(metric) ? " points" : ""}, 95% interval ${from} to ${to})`;
}

function findings(results: TaskChange[], averages: AverageChange[]): string[] {
  if (results.length === 1 || averages.length === 0)
    return results.slice(0, 3).map((result) => clause(result, `on ${result.task}`, result.metric));
  const byArea = averages.filter(({ area }) => area !== "overall");
  return (byArea.length > 1 ? byArea : averages.slice(0, 1)).map((one) => clause(one, AVERAGES[one.area]));
}

/** The outcome in plain words: domain gain against general forgetting, where the tasks have both areas. */
export function headlineOf(compared: Omit<Comparison, "headline" | "regression">): string {
  const { first, second, results, averages, notCompared } = compared;
  const named = (tasks: { task: string }[]) => listSome(tasks.map(({ task }) => task));
  const worse = results.filter(({ change }) => change === "worse");
  const verdictsOf = (result: TaskChange) => [...result.first.verdicts, ...result.second.verdicts];
  const marks = marksAmong(results.flatMap(verdictsOf)).map(({ kind }) => {
    const marked = (side: "first" | "second") => {
      const tasks = results.filter((result) =>
        result[side].verdicts.some((verdict) => verdict.kind === kind),
      );
      return tasks.length > 0 ? `${compared[side]} on ${named(tasks)}` : [];
    };
    return `${VERDICT_WORDING[kind].label}: ${[marked("first"), marked("second")].flat().join("; ")}.`;
  });
  const doubtful = results.filter((result) =>
    verdictsOf(result).some((verdict) => marksAmong([verdict]).length === 0),
  );
  return [
    `Against ${first}, ${second} is ${listSome(findings(results, averages))}.`,
    ...marks,
    results.length > 1 && worse.length > 0 && `It is significantly worse on ${named(worse)}.`,
    doubtful.length > 0 && `Scores on ${named(doubtful)} carry warnings.`,
    notCompared.length > 0 && `Not compared: ${named(notCompared)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
