import path from "node:path";
import { expect, test } from "vitest";
import { evaluate, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { sums, writeExam } from "@/e2e/support/exam";
import { withInstallation } from "@/e2e/support/installation";
import { OPERATOR } from "@/lib/core/access/actor";
import { resolveTasks } from "./resolve-tasks";

withInstallation();

async function evaluateOnOneFile(options) {
  const { request } = await servedModel();
  const { file, data } = writeExam(options);
  return evaluate({ ...request, tasks: [{ file }], data: path.join(data, "test.jsonl") });
}

test("one file stands in for both splits, and no question is its own example", async () => {
  const { status, runs } = await evaluateOnOneFile({ rows: sums(7, 1) });
  const shown = (await samplesOf(runs[0])).map(({ prompt }) =>
    [...prompt.matchAll(/What is (\d+)/g)].map(([, number]) => number).join(""),
  );
  expect(status).toBe("completed");
  expect(shown.map((numbers) => numbers.at(-1)).join("")).toBe("0123456");
  expect(shown.map((numbers) => new Set(numbers).size)).toEqual(Array(7).fill(6));
});

test("examples with a template of their own are not taken from the scored file", async () => {
  const edit = (yaml) => yaml.replace("  sampler:", '  doc_to_text: "{{question}} {{working}}"\n  sampler:');
  const { status, progress } = await evaluateOnOneFile({ name: "worked", edit });
  expect([status, progress.message]).toEqual(["failed", expect.stringContaining('no split named "dev"')]);
});

test.each([
  ["mmlu", ""],
  ["mmlu", "test.jsonl"],
  ["truthfulqa_mc1", "test.jsonl"],
  ["doctrine-sample", ""],
])("for %s, the stand-in data/%s is close-hold", async (task, file) => {
  const standIn = path.join(writeExam().data, file);
  const { tasks } = await resolveTasks(OPERATOR, [task], { standIn });
  expect(tasks[0].closeHold).toBe(true);
});
