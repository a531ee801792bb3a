import { expect, test } from "vitest";
import { compareChoices, pairRows, samePrompt, scoreDifference } from "./compare";

const theirs = {
  task: "t",
  index: 0,
  contexts: ["Q:", "Q:"],
  continuations: [" a", " bbbb"],
  logprobs: [-1, -3],
  metrics: { acc: 1, acc_norm: 0 },
};
const ours = (logprobs, changes = {}) => ({
  ...{ task: "t", index: 0, prompt: "Q:", continuations: [" a", " bbbb"], metrics: theirs.metrics },
  reply: { method: "loglikelihood", choices: logprobs.map((logprob) => ({ logprob })) },
  ...changes,
});

test("one byte of a context or a continuation makes a prompt differ", () => {
  const variants = [{}, { prompt: "Q: " }, { continuations: ["a", " bbbb"] }];
  expect(variants.map((changes) => samePrompt({ theirs, ours: ours([], changes) }))).toEqual([
    true,
    false,
    false,
  ]);
});

test("rows that only one side asked are an error", () => {
  expect(() => pairRows([theirs], [ours([], { index: 1 })])).toThrow(/0 are shared/);
  expect(() => pairRows([], [])).toThrow();
});

test("another winner is measured in the harness's logprobs, also after dividing by length", () => {
  expect(compareChoices({ theirs, ours: ours([-1, -3.5]) })).toEqual({ same: true, gap: 0, drift: 0.5 });
  expect(compareChoices({ theirs, ours: ours([-4, -3]) })).toMatchObject({ same: false, gap: 2 });
  expect(compareChoices({ theirs, ours: ours([-1, -5]) })).toMatchObject({ same: false, gap: 0.25 });
});

test("a metric that MilBench lacks is a difference", () => {
  expect(scoreDifference({ theirs, ours: ours([], { metrics: { acc: 1 } }) })).toBe(Number.POSITIVE_INFINITY);
});
