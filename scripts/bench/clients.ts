import fs from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { programPath } from "@/lib/platform/program";
import { type Measured, measure, scratchFolder } from "./measure";

export interface Target {
  url: string;
  model: string;
}

/** Runs `milbench eval`, by default in an empty data folder, and checks that every question was scored. */
export async function milbench(
  target: Target,
  args: string[],
  questions: number,
  home = scratchFolder(),
): Promise<Measured> {
  const command = ["eval", "--url", target.url, "--model", target.model, "--json", ...args];
  const run = await measure(process.execPath, [programPath("scripts", "milbench.mjs"), ...command], {
    MILBENCH_HOME: home,
  });
  const scored = JSON.parse(run.stdout).results[0].n;
  if (scored !== questions) throw new Error(`MilBench scored ${scored} of ${questions} questions.`);
  return run;
}

/**
 * Runs lm-evaluation-harness for one token on each finished prompt of a `--samples` file, which spares it
 * the templating, and has it store its answers.
 */
export function lmEval(
  program: string,
  target: Target,
  samples: string,
  tuning: { inFlight: number; batch: number },
) {
  const folder = scratchFolder();
  const prompts = path.join(folder, "prompts.jsonl");
  const rows = fs
    .readFileSync(samples, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  fs.writeFileSync(
    prompts,
    rows.map(({ prompt, target }) => `${JSON.stringify({ prompt, target })}\n`).join(""),
  );
  const task = {
    task: "finished_prompts",
    dataset_path: "json",
    dataset_kwargs: { data_files: { test: prompts } },
    test_split: "test",
    output_type: "generate_until",
    doc_to_text: "prompt",
    doc_to_target: "target",
    generation_kwargs: { max_gen_toks: 1, until: ["\n"], temperature: 0 },
    metric_list: [{ metric: "exact_match" }],
  };
  const taskFile = path.join(folder, "task.yaml");
  fs.writeFileSync(taskFile, stringify(task));
  const model = `base_url=${target.url}/v1/completions,model=${target.model},num_concurrent=${tuning.inFlight}`;
  return measure(
    program,
    [
      ...[
        "--model",
        "local-completions",
        "--model_args",
        `${model},tokenized_requests=False,tokenizer_backend=None`,
      ],
      ...[
        "--tasks",
        taskFile,
        "--batch_size",
        String(tuning.batch),
        "--log_samples",
        "--output_path",
        folder,
      ],
    ],
    { HF_HOME: folder, HF_HUB_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1" },
  );
}
