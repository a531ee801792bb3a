import { mkdirSync, symlinkSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { commandLine, PUBLIC_DATA, readLines } from "./support/command";
import { writeExam } from "./support/exam";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

async function evaluateLocally(task) {
  const cli = commandLine();
  const downloads = path.join(os.tmpdir(), "milbench-test-models", "models");
  mkdirSync(downloads, { recursive: true });
  symlinkSync(downloads, path.join(cli.home, "models"));
  const samples = path.join(cli.home, "samples.jsonl");
  const { code, stdout, stderr } = await cli.run([
    "eval",
    "--local",
    MODEL,
    "--task",
    task,
    "--samples",
    samples,
    "--json",
  ]);
  expect(code, stderr).toBe(0);
  return { result: JSON.parse(stdout).results[0], samples: readLines(samples) };
}

test("the real 135M model answers the doctrine sample on the built-in runner", async () => {
  const { result, samples } = await evaluateLocally("doctrine-sample");
  expect(result).toMatchObject({ method: "top5", n: samples.length });
  expect(result.value).toBe(
    samples.filter(({ answer, target }) => answer === target).length / samples.length,
  );
  // After five examples, nearly all of a real model's probability is on the four letters.
  for (const { top } of samples) {
    const onLetters = top.filter(({ token }) => /^ [A-D]$/.test(token));
    expect(onLetters.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0)).toBeCloseTo(1, 0);
  }
  expect(new Set(samples.map(({ top }) => top[0].logprob)).size).toBe(samples.length);
}, 600_000);

test.skipIf(!PUBLIC_DATA)(
  "its prompts and top logprobs on 120 MMLU questions are those of transformers",
  async () => {
    const references = path.join(PUBLIC_DATA, "model-results/smollm2-135m-mmlu-120.jsonl");
    const examples = path.join(PUBLIC_DATA, "hf-format/converted/mmlu-dev.parquet");
    const edit = (yaml) => yaml.replace("data/test.jsonl", references).replace("data/dev.jsonl", examples);
    const { samples } = await evaluateLocally(writeExam({ edit }).file);
    const expected = readLines(references);
    expect(samples.map(({ prompt }) => prompt)).toEqual(expected.map(({ prompt }) => prompt));
    const gaps = samples.map(({ top }, place) => Math.abs(top[0].logprob - expected[place].top5[0][1]));
    expect(Math.max(...gaps)).toBeLessThan(0.05);
  },
  600_000,
);
