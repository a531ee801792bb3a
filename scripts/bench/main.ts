import { spawnSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { Argument, Command } from "commander";
import { wholeNumber } from "@/scripts/cli/flags";
import { printTable } from "@/scripts/cli/output";
import { backup } from "./backup";
import type { Benchmark, BenchSettings } from "./benchmark";
import { builtInRunner } from "./built-in-runner";
import { chat } from "./chat";
import { coldStart } from "./cold-start";
import { embedding } from "./embedding";
import { features } from "./features";
import { firstScore } from "./first-score";
import { harnessCost, likelihoodCost, slowPeers } from "./harness-cost";
import { ingest } from "./ingest";
import { manyReaders } from "./many-readers";
import { million } from "./million";
import { littleReuse, prefixReuse } from "./prefix-reuse";
import { replicas } from "./replicas";
import { synthesis, synthesisSlots } from "./synthesis";
import { topics, topicsLarge, topicsMillion } from "./topics";
import { contamination, trainingSet } from "./training-set";
import { wrongKeys } from "./wrong-keys";

const benchmarks: Record<string, Benchmark> = {
  backup,
  chat,
  features,
  "first-score": firstScore,
  "harness-cost": harnessCost,
  "likelihood-cost": likelihoodCost,
  "slow-peers": slowPeers,
  "cold-start": coldStart,
  "built-in-runner": builtInRunner,
  million,
  "many-readers": manyReaders,
  ingest,
  "prefix-reuse": prefixReuse,
  "little-reuse": littleReuse,
  replicas,
  synthesis,
  "synthesis-slots": synthesisSlots,
  topics,
  "topics-large": topicsLarge,
  "topics-million": topicsMillion,
  embedding,
  "training-set": trainingSet,
  contamination,
  "wrong-keys": wrongKeys,
};

const command = new Command("npm run bench --")
  .addArgument(
    new Argument("[names...]", "the benchmarks to run; all by default").choices(Object.keys(benchmarks)),
  )
  .option("--data <folder>", "the public data", "../shared/data")
  .option("--lm-eval <program>", "lm-evaluation-harness's `lm-eval`, to measure beside MilBench")
  .option("--lm-eval-hf <program>", "an `lm-eval` that has torch and transformers, likewise")
  .option("--inspect <program>", "Inspect's `inspect`, with the openai package, likewise")
  .option("--promptfoo <program>", "`promptfoo`, likewise")
  .option("--promptfoo-node <program>", "the Node that runs promptfoo, which needs 22 or later", "node")
  .option("--curator <python>", "a Python with bespokelabs-curator, to measure beside MilBench")
  .option(
    "--bertopic <python>",
    "a Python with BERTopic and sentence-transformers, to measure beside MilBench",
  )
  .option("--llama-server <program>", "llama.cpp's server", "llama-server")
  .option("--runs <n>", "runs of each short measurement, of which the median counts", wholeNumber(1), 3)
  .parse();
const options = command.opts<BenchSettings>();
const settings = { ...options, data: path.resolve(options.data) };

// Models are downloaded once, and never into a real installation.
process.env.MILBENCH_HOME = path.join(os.tmpdir(), "milbench-test-models");
for (const name of ["DATABASE_URL", "MILBENCH_URL"]) delete process.env[name];

async function report(name: string, benchmark: Benchmark): Promise<void> {
  try {
    const findings = await benchmark(settings);
    const verdict = (met?: boolean) => (met === undefined ? "" : met ? "met" : "MISSED");
    const rows = findings.map(({ what, measured, target = "", met }) => [
      what,
      measured,
      target,
      verdict(met),
    ]);
    printTable([name, "Measured", "Target", ""], rows);
    if (findings.some(({ met }) => met === false)) process.exitCode = 1;
  } catch (error) {
    console.error(`${name} could not be measured: ${error}`);
    process.exitCode = 1;
  }
}

// Each has a process of its own: the product's modules remember the installation that they first opened.
const alone = process.env.BENCHMARK;
if (!alone)
  console.log(`${os.availableParallelism()} cores (${os.cpus()[0]?.model}), Node ${process.versions.node}`);
for (const [name, benchmark] of Object.entries(benchmarks)) {
  if (name === alone) await report(name, benchmark);
  if (alone || (command.args.length > 0 && !command.args.includes(name))) continue;
  console.log();
  const again = [...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, BENCHMARK: name };
  if (spawnSync(process.execPath, again, { env, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
