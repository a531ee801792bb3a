import type { Command } from "commander";
import { formatDifference, formatP, formatScore } from "@/lib/core/scoring/display";
import type { Change, Comparison } from "@/lib/features/comparisons/schemas";
import { printJson, printTable, say } from "@/scripts/cli/output";
import { withApi } from "@/scripts/cli/session";

const HELP = `
A run is the id that eval prints (ID:MODEL if it has several models), a run's number, or a model's name
for its latest runs. Only runs with the same task version, sample and method are compared.

Example:
  milbench compare base-model tuned-model --fail-on-regression`;

function row(name: string, metric: string, change: Change): string[] {
  return [
    name,
    formatScore(metric, change.firstValue),
    formatScore(metric, change.secondValue),
    formatDifference(metric, change.difference),
    `${formatDifference(metric, change.low)} to ${formatDifference(metric, change.high)}`,
    String(change.gained ?? ""),
    String(change.lost ?? ""),
    formatP(change.adjustedP),
    change.change,
  ];
}

function print({ results, averages }: Comparison): void {
  printTable(
    ["Task", "First", "Second", "Difference", "95% interval", "Gained", "Lost", "Adjusted p", "Change"],
    [
      ...results.map((result) => row(result.task, result.metric, result)),
      ...averages
        .filter(({ tasks }) => tasks.length > 1)
        .map((one) => row(`${one.area} average`, "acc", one)),
    ],
  );
}

export function addCompareCommand(program: Command): void {
  program
    .command("compare <first> <second>")
    .description("test whether a second run is better or worse than a first")
    .option(
      "--fail-on-regression",
      "exit 1 if the second is significantly worse, or a task of the first was not compared",
    )
    .option("--json", "print the result as JSON")
    .addHelpText("after", HELP)
    .action(async (first: string, second: string, flags: { failOnRegression?: boolean; json?: boolean }) => {
      const compared = await withApi((api) => api.comparisons.compare({ first, second }));
      say(compared.headline);
      if (flags.json) printJson(compared);
      else print(compared);
      for (const run of compared.results.flatMap((result) => [result.first, result.second]))
        for (const { message } of run.verdicts)
          say(`${run.task.name}, run ${run.id} of ${run.model.name}: ${message}`);
      for (const { task, reason } of compared.notCompared) say(`${task}: ${reason}`);
      const unchecked = compared.notCompared.some(({ inFirst }) => inFirst);
      if (flags.failOnRegression && (compared.regression || unchecked)) process.exitCode = 1;
    });
}
