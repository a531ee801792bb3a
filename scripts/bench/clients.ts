import fs from "node:fs";
import path from "node:path";
import { parse, stringify } from "yaml";
import { LAUNCHER } from "@/e2e/support/built-product";
import { scratchFolder } from "@/e2e/support/scratch";
import { programPath } from "@/lib/platform/program";
import { type Measured, measure, median } from "./measure";

export interface Target {
  url: string;
  model: string;
}

/** A command that is ready to be timed, and how many answers it stored once it has ended. */
export interface Launch {
  program: string;
  args: string[];
  env?: Record<string, string>;
  answered(stdout: string): number;
}

export type Clients = Record<string, () => Launch | Promise<Launch>>;

/** Rarely enough to cost a run of a minute nothing. */
export const SELDOM_MS = 2000;

/** Times a client, and checks that it answered every question. Memory is read only with `sampleMs`. */
export async function timed(launch: Launch, questions: number, sampleMs?: number): Promise<Measured> {
  const run = await measure(launch.program, launch.args, launch.env, sampleMs ?? null);
  const answered = launch.answered(run.stdout);
  if (answered !== questions) throw new Error(`${launch.program} answered ${answered} of ${questions}.`);
  return run;
}

/**
 * Runs the clients in turn, round after round. The first round warms the disk's cache and gives the memory;
 * the median of the others, which no sampling slows, gives the time.
 */
export async function race(
  clients: Clients,
  questions: number,
  rounds: number,
): Promise<Record<string, Measured>> {
  const runs = Object.entries(clients).map(([name, launch]) => ({
    name,
    launch,
    measured: [] as Measured[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { launch, measured } of runs) {
      measured.push(await timed(await launch(), questions, round === 0 ? 100 : undefined));
    }
  }
  const results = runs.map(({ name, measured: [first, ...rest] }) => [
    name,
    { ...median(rest), megabytes: first?.megabytes },
  ]);
  return Object.fromEntries(results);
}

export const measureCommand = (args: string[], env: Record<string, string>) =>
  measure(process.execPath, [LAUNCHER, ...args], env);

/** `milbench eval`, by default in an empty data folder. A string is a model for the built-in runner. */
export function milbench(target: Target | string, args: string[], home = scratchFolder()): Launch {
  const model =
    typeof target === "string" ? ["--local", target] : ["--url", target.url, "--model", target.model];
  return {
    program: process.execPath,
    args: [LAUNCHER, "eval", ...model, "--json", ...args],
    env: { MILBENCH_HOME: home },
    answered: (stdout) => JSON.parse(stdout).results[0].n,
  };
}

/** A data folder that has its database, and none of the benchmark's tasks. */
export async function installedHome(target: Target): Promise<string> {
  const home = scratchFolder();
  await timed(milbench(target, ["--task", "doctrine-sample", "--limit", "1"], home), 1);
  return home;
}

export interface FinishedPrompt {
  prompt: string;
  target: string;
  subject: string;
}

export function readJsonLines(file: string) {
  const lines = fs.readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export function writeJsonLines(file: string, rows: object[]): string {
  fs.writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return file;
}

/** Runs a task once, untimed. Gives the data folder that now holds it, and its prompts for the peers. */
export async function storeTask(target: Target, args: string[], questions: number) {
  const home = scratchFolder();
  const samples = path.join(scratchFolder(), "samples.jsonl");
  await timed(milbench(target, [...args, "--samples", samples], home), questions);
  const prompts = readJsonLines(samples).map(
    ({ prompt, target, subject }): FinishedPrompt => ({ prompt, target, subject }),
  );
  return { home, prompts };
}

/** The flags for MMLU's own task on other questions. */
export function mmluOn(questions: string, data: string): string[] {
  const data_files = { test: questions, dev: path.join(data, "hf-format", "converted", "mmlu-dev.parquet") };
  const { dataset_name: _, ...mmlu } = parse(fs.readFileSync(programPath("tasks", "mmlu.yaml"), "utf8"));
  const file = path.join(scratchFolder(), "task.yaml");
  fs.writeFileSync(file, stringify({ ...mmlu, dataset_path: "json", dataset_kwargs: { data_files } }));
  return ["--task", file];
}

export const twelveSubjects = (data: string) => mmluOn(path.join(data, "mmlu-12x10.jsonl"), data);
export const threeSubjects = (data: string) =>
  mmluOn(path.join(data, "model-results", "smollm2-135m-mmlu-120.jsonl"), data);
