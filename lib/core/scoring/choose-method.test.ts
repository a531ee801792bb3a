import { expect, test } from "vitest";
import { rulesOf, shapeOf } from "@/e2e/support/scoring-fixtures";
import { chooseMethod } from "./choose-method";
import { findLabelProblem } from "./labels";

const able = {
  completion: true,
  chat: true,
  topTokens: { completion: 5, chat: 5 },
  continuations: "prompt-logprobs",
  thinking: false,
};
const hosted = { ...able, completion: false, topTokens: { completion: 0, chat: 5 }, continuations: null };
const profiles = {
  able,
  hosted,
  topOnly: { ...able, continuations: null },
  blind: { ...able, topTokens: { completion: 0, chat: 0 }, continuations: null },
  thinker: { ...able, thinking: true },
  hostedThinker: { ...hosted, thinking: true },
};
const labelled = (...choices) => shapeOf([{ choices }]);
const sentences = shapeOf([{ choices: ["a red sky", "rain"] }, { choices: ["snow", "a calm sea"] }]);
const choose = (names, rest = {}) =>
  chooseMethod({
    rules: rulesOf(),
    shape: shapeOf([{}]),
    models: names.map((name) => ({ name, profile: profiles[name] })),
    ...rest,
  });
const normed = rulesOf("multiple_choice", ["acc", "acc_norm"]);

test.each([
  [["able", "thinker"], {}, "top5", false, "one-token labels"],
  [["able", "hosted"], {}, "top5", true, "hosted takes only chat"],
  [["able", "blind"], {}, "generate", false, "blind returns no logprobs"],
  [["able", "hostedThinker"], {}, "generate", true, "hostedThinker thinks"],
  [["thinker"], { chat: true }, "generate", true, "thinks"],
  [["able"], { rules: normed }, "loglikelihood", false, "acc_norm"],
  [["topOnly"], { rules: normed }, "top5", false, "acc_norm, which this run leaves out"],
  [["able"], { shape: sentences }, "loglikelihood", false, "not one-token labels"],
  [["able"], { shape: labelled("(A)", "(B)") }, "loglikelihood", false, "not one-token labels"],
  [["hosted"], { shape: sentences }, "generate", true, "only chat"],
  [["able"], { rules: rulesOf("generate_until") }, "generate", false, "written answers"],
  [["able"], { method: "generate", chat: true }, "generate", true, "asked for"],
])("%j with %j", (names, rest, method, chat, reason) => {
  expect(choose(names, rest)).toEqual({ method, chat, reason: expect.stringContaining(reason) });
});

test("a tokenizer's objection leads to the next method", () => {
  expect(choose([], { models: [{ name: "m", profile: able, labelProblem: "digits split" }] }).method).toBe(
    "loglikelihood",
  );
});

test.each([
  [["blind"], { method: "top5" }, /blind returns no logprobs.*Use the method "generate"/],
  [["thinker"], { method: "top5", chat: true }, /thinks.*"top5" without chat/],
  [["able"], { method: "loglikelihood", chat: true }, /cannot score given text in chat/],
  [["able"], { method: "top5", shape: sentences }, /not labels/],
  [["able"], { method: "top5", shape: labelled("a", " A") }, /alike once lower-cased/],
  [["able"], { method: "top5", shape: labelled("not sure", "sure") }, /several words/],
  [
    ["topOnly"],
    { rules: rulesOf("multiple_choice", ["mc2"]) },
    /No method.*no logprobs for given text.*Serve the model/,
  ],
])("%j with %j is refused", (names, rest, message) => expect(() => choose(names, rest)).toThrow(message));

test("labels are checked with the tokenizer, and conservatively without one", async () => {
  const none = { tokenize: async () => null };
  const splitsDigits = {
    tokenize: async (text) => text.match(/ ?[a-z]+|./gis).map((piece) => piece.length),
  };
  const problemOf = (shape, client, chat = false) =>
    findLabelProblem(shape, client, { layout: { targetDelimiter: " " }, chat });
  expect(await problemOf(labelled("yes", "No"), none)).toBeNull();
  expect(await problemOf(labelled("9", "10"), none)).toContain('"10" may not be one token');
  expect(await problemOf(labelled("(A)", "(B)"), none)).toContain('"(A)"');
  expect(await problemOf(labelled("positive", "negative"), splitsDigits)).toBeNull();
  expect(await problemOf(labelled("1", "2"), splitsDigits)).toContain("with the space before it");
  expect(await problemOf(labelled("1", "2"), splitsDigits, true)).toBeNull();
});

test("the shape holds the baselines of the questions as written", () => {
  const shape = shapeOf([{}, {}, { choices: ["1", "2"], keys: [0] }, { variant: 1, keys: [0] }]);
  expect(shape).toMatchObject({
    n: 3,
    labels: [..."ABCD12"],
    chance: 1 / 3,
    majority: { label: "B", share: 2 / 3 },
  });
  expect(sentences).toMatchObject({ labels: null, majority: null, chance: 0.5 });
  expect(shapeOf([{ choices: null, keys: [] }])).toMatchObject({ labels: null, chance: null });
});
