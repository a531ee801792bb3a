// Each peer is given finished prompts, which spares it the templating, and stores its answers.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratchFolder } from "@/e2e/support/scratch";
import { programPath } from "@/lib/platform/program";
import type { BenchSettings } from "./benchmark";
import { type FinishedPrompt, type Launch, readJsonLines, type Target, writeJsonLines } from "./clients";

const ONE_TOKEN = {
  output_type: "generate_until",
  generation_kwargs: { max_gen_toks: 1, until: ["\n"], temperature: 0 },
  metric_list: [{ metric: "exact_match" }],
};
const LIKELIHOOD = {
  output_type: "multiple_choice",
  doc_to_choice: ["A", "B", "C", "D"],
  metric_list: [{ metric: "acc" }],
};

function writeJson(file: string, value: object): string {
  fs.writeFileSync(file, JSON.stringify(value));
  return file;
}

function lmEval(program: string, prompts: FinishedPrompt[], scoring: object, model: string[]): Launch {
  const folder = scratchFolder();
  const task = writeJson(path.join(folder, "task.yaml"), {
    task: "finished_prompts",
    dataset_path: "json",
    dataset_kwargs: { data_files: { test: writeJsonLines(path.join(folder, "prompts.jsonl"), prompts) } },
    test_split: "test",
    doc_to_text: "prompt",
    doc_to_target: "target",
    ...scoring,
  });
  const output = path.join(folder, "output");
  const stored = () => fs.readdirSync(output, { recursive: true, encoding: "utf8" });
  return {
    program,
    args: [...model, "--tasks", task, "--log_samples", "--output_path", output],
    env: { HF_HOME: folder, HF_HUB_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1" },
    answered: () =>
      readJsonLines(path.join(output, String(stored().find((name) => /\.jsonl$/.test(name))))).length,
  };
}

/** With `tokenizer`, a model's folder, it scores by log-likelihood; otherwise it generates one token. */
export function lmEvalOnServer(
  program: string,
  { url, model }: Target,
  prompts: FinishedPrompt[],
  { inFlight = 1, batch = 1, tokenizer = "" } = {},
): Launch {
  const tokens = tokenizer ? `tokenizer=${tokenizer}` : "tokenized_requests=False,tokenizer_backend=None";
  const settings = `base_url=${url}/v1/completions,model=${model},num_concurrent=${inFlight},${tokens}`;
  const args = ["--model", "local-completions", "--model_args", settings, "--batch_size", String(batch)];
  return lmEval(program, prompts, tokenizer ? LIKELIHOOD : ONE_TOKEN, args);
}

export function lmEvalInProcess(
  program: string,
  folder: string,
  prompts: FinishedPrompt[],
  batch = 1,
): Launch {
  const args = ["--model", "hf", "--model_args", `pretrained=${folder}`, "--device", "cpu"];
  return lmEval(program, prompts, LIKELIHOOD, [...args, "--batch_size", String(batch)]);
}

export function inspect(
  program: string,
  target: Target,
  prompts: FinishedPrompt[],
  inFlight?: number,
): Launch {
  const folder = scratchFolder();
  const data = writeJsonLines(path.join(folder, "prompts.jsonl"), prompts);
  const task = path.relative(".", programPath("scripts", "bench", "inspect_task.py"));
  const logs = path.join(folder, "logs");
  return {
    program,
    args: [
      ...["eval", task, "-T", `prompts=${data}`, "--model", `openai-api-completions/bench/${target.model}`],
      ...["--max-tokens", "1", "--temperature", "0", "--display", "none", "--log-dir", logs],
      ...(inFlight ? ["--max-connections", String(inFlight)] : []),
    ],
    env: {
      BENCH_BASE_URL: `${target.url}/v1`,
      BENCH_API_KEY: "none",
      XDG_DATA_HOME: folder,
      XDG_CACHE_HOME: folder,
    },
    answered() {
      const log = path.join(logs, String(fs.readdirSync(logs).find((name) => name.endsWith(".eval"))));
      const header = execFileSync(program, ["log", "dump", "--header-only", log], { maxBuffer: 2 ** 26 });
      return JSON.parse(String(header)).results?.completed_samples ?? 0;
    },
  };
}

/** Its database is made in `home` by the first run. */
export function promptfoo(
  settings: BenchSettings,
  { url, model }: Target,
  prompts: FinishedPrompt[],
  { inFlight = 0, home = scratchFolder() } = {},
): Launch {
  const config = { apiBaseUrl: `${url}/v1`, apiKey: "none", max_tokens: 1, temperature: 0 };
  const file = writeJson(path.join(scratchFolder(), "promptfooconfig.json"), {
    prompts: ["{{prompt}}"],
    providers: [{ id: `openai:completion:${model}`, config }],
    tests: prompts.map(({ prompt, target }) => ({
      vars: { prompt },
      assert: [{ type: "contains", value: target }],
    })),
  });
  const tuning = inFlight ? ["-j", String(inFlight)] : [];
  const counted = (stdout: string, word: string) =>
    Number(stdout.match(new RegExp(`([\\d,]+) ${word}`))?.[1]?.replaceAll(",", "") ?? 0);
  return {
    program: settings.promptfooNode,
    args: [
      String(settings.promptfoo),
      "eval",
      "-c",
      file,
      "--no-cache",
      "--no-table",
      "--no-share",
      ...tuning,
    ],
    env: {
      NO_COLOR: "1",
      PROMPTFOO_CONFIG_DIR: home,
      PROMPTFOO_DISABLE_TELEMETRY: "1",
      PROMPTFOO_DISABLE_UPDATE: "1",
      PROMPTFOO_DISABLE_REMOTE_GENERATION: "1",
      // It reports even that its telemetry is off. With the benchmark's server as its proxy, that goes nowhere.
      https_proxy: url,
      npm_config_https_proxy: url,
      no_proxy: "127.0.0.1",
      npm_config_no_proxy: "127.0.0.1",
      PROMPTFOO_FAILED_TEST_EXIT_CODE: "0",
    },
    answered: (stdout) => counted(stdout, "passed") + counted(stdout, "failed"),
  };
}

/** The least that a client can do: four lanes that each keep to one group of prompts, and store nothing. */
export function bareClient({ url, model }: Target, groups: string[][]): Launch {
  const file = writeJson(path.join(scratchFolder(), "groups.json"), groups);
  return {
    program: process.execPath,
    args: [programPath("scripts", "bench", "bare-client.mjs"), url, model, file],
    answered: Number,
  };
}
