import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Command, Option } from "commander";
import { messageOf } from "@/lib/core/errors";
import { wholeNumber } from "@/scripts/cli/flags";
import { checkAnswers } from "./answers";
import { BENCHMARKS } from "./benchmarks";
import { openHarness } from "./harness";
import { openMilBench } from "./milbench";
import { checkPrompts } from "./prompts";
import type { Setting } from "./setting";

const PARTS = ["task-files", "extraction", "prompts", "answers"] as const;
const names = BENCHMARKS.map(({ name }) => name);

const command = new Command("npm run conformance --")
  .description("Compare MilBench with an installed lm-evaluation-harness. See docs/conformance.md.")
  .requiredOption("--lm-eval-python <path>", "a Python that has lm-eval[hf] installed")
  .option("--data <folder>", "the benchmarks as their authors publish them", "../shared/data")
  .option("--model <folder>", "a Hugging Face model's folder; by default SmolLM2-135M-Instruct is downloaded")
  .option("--rows <n>", "the rows of each benchmark that the model answers", wholeNumber(1), 100)
  .option(
    "--work <folder>",
    "where the harness's replies are kept",
    path.join(os.tmpdir(), "milbench-conformance"),
  )
  .addOption(new Option("--parts <name...>", "run only these parts").choices(PARTS).default(PARTS))
  .addOption(new Option("--tasks <name...>", "compare only these benchmarks").choices(names).default(names))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const flags = command.opts<{
  lmEvalPython: string;
  data: string;
  model?: string;
  rows: number;
  work: string;
  parts: (typeof PARTS)[number][];
  tasks: string[];
}>();

if (!fs.existsSync(flags.data) && flags.parts.some((part) => part !== "task-files")) {
  command.error(`There is nothing at ${flags.data}. Name the benchmarks' folder with --data.`);
}

function script(name: string, argument: string): boolean {
  const file = path.join(import.meta.dirname, name);
  return (
    spawnSync(process.execPath, [...process.execArgv, file, argument], { stdio: "inherit" }).status === 0
  );
}

async function sideBySide(check: (setting: Setting) => Promise<boolean>): Promise<boolean> {
  const [work, data] = [path.resolve(flags.work), path.resolve(flags.data)];
  const harness = openHarness(flags.lmEvalPython, work);
  const milbench = openMilBench();
  const benchmarks = BENCHMARKS.filter(({ name }) => flags.tasks.includes(name));
  console.log(`lm-eval ${harness.version}`);
  return check({ harness, milbench, data, work, benchmarks }).finally(milbench.close);
}

const checks = {
  "task-files": async () => script("task-files.ts", flags.lmEvalPython),
  extraction: async () =>
    script("extraction.ts", path.join(flags.data, "model-results", "mmlu-pro-free-text-sample.jsonl.gz")),
  prompts: () => sideBySide(checkPrompts),
  answers: () =>
    sideBySide((setting) => {
      const model = flags.model
        ? path.resolve(flags.model)
        : setting.harness.download("HuggingFaceTB/SmolLM2-135M-Instruct");
      return checkAnswers(setting, { model, rows: flags.rows });
    }),
};

const failed: string[] = [];
for (const part of flags.parts) {
  console.log(`\n== ${part}`);
  const passed = await checks[part]().catch((error) => console.error(messageOf(error)));
  if (!passed) failed.push(part);
}
console.log(failed.length > 0 ? `\nFailed: ${failed.join(", ")}.` : `\nPassed: ${flags.parts.join(", ")}.`);
process.exitCode = failed.length > 0 ? 1 : 0;
