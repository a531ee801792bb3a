import fs from "node:fs";
import path from "node:path";
import { parse, stringify } from "yaml";
import { prepareModel } from "@/lib/adapters/runner";
import { programPath } from "@/lib/platform/program";
import type { Benchmark } from "./benchmark";
import { lmEval, milbench } from "./clients";
import { scratchFolder } from "./measure";
import { withLlamaServer } from "./servers";

const MOST_TOKENS = 10_500;

/** Ten questions from each of twelve subjects on a real llama.cpp: how often are the examples computed? */
export const prefixReuse: Benchmark = async (settings) => {
  const { file: gguf } = await prepareModel("HuggingFaceTB/SmolLM2-135M-Instruct", { float32: true });
  const folder = scratchFolder();
  const data_files = {
    test: path.join(settings.data, "mmlu-12x10.jsonl"),
    dev: path.join(settings.data, "hf-format", "converted", "mmlu-dev.parquet"),
  };
  const { dataset_name: _, ...mmlu } = parse(fs.readFileSync(programPath("tasks", "mmlu.yaml"), "utf8"));
  const task = path.join(folder, "task.yaml");
  fs.writeFileSync(task, stringify({ ...mmlu, dataset_path: "json", dataset_kwargs: { data_files } }));
  const samples = path.join(folder, "samples.jsonl");

  const { llamaServer, lmEval: peerProgram } = settings;
  const describe = (run: { seconds: number; tokens: number }) =>
    `${run.seconds.toFixed(1)} s, ${run.tokens} tokens`;
  const own = await withLlamaServer(llamaServer, gguf, (target) =>
    milbench(target, ["--task", task, "--samples", samples], 120),
  );
  const finding = {
    what: "MilBench",
    measured: describe(own),
    target: `${MOST_TOKENS} tokens`,
    met: own.tokens <= MOST_TOKENS,
  };
  if (!peerProgram) return [finding];
  const peer = await withLlamaServer(llamaServer, gguf, (target) =>
    lmEval(peerProgram, target, samples, { inFlight: 4, batch: 1 }),
  );
  return [finding, { what: "lm-eval, 4 in flight", measured: describe(peer) }];
};
