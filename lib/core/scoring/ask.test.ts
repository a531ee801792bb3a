import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { layout, questionOf, rulesOf, topOf } from "@/e2e/support/scoring-fixtures";
import { ModelFailure } from "@/lib/core/inference/failure";
import { applyStops } from "@/lib/core/inference/reply-text";
import { askKnownGood, createAsker } from "./ask";
import { promptsFor } from "./prompts";
import { createScorer } from "./score";

const bare = { preamble: "", examples: [] };
const prefix = { preamble: "", examples: ["one", "two", "three"].map((text) => ({ text, answer: "A" })) };
const settingsOf = (method, client, rest = {}) => ({
  rules: rulesOf(),
  layout,
  method,
  chat: false,
  client,
  ...rest,
});
const saying = (text, rest = {}) => ({ text, reasoning: null, cutOff: false, ...rest });
const failing = (kind) => Promise.reject(new ModelFailure(kind, kind));

test("a prompt that does not fit loses examples one by one", async () => {
  const topTokens = vi.fn(async (prompt) => (prompt.includes("two") ? failing("too_long") : topOf(" B")));
  const settings = settingsOf("top5", { topTokens });
  expect(await createAsker(settings)(prefix, questionOf())).toEqual({
    reply: { method: "top5", top: topOf(" B") },
    shotsUsed: 1,
  });
  expect(topTokens.mock.calls).toEqual(
    [3, 2, 1].map((shots) => [promptsFor(settings, prefix, questionOf(), shots).prompt, 5]),
  );
});

test.each([
  ["too_long", 4],
  ["unreachable", 1],
])("%s is rethrown after %i requests", async (kind, requests) => {
  const topTokens = vi.fn(() => failing(kind));
  await expect(createAsker(settingsOf("top5", { topTokens }))(prefix, questionOf())).rejects.toMatchObject({
    kind,
  });
  expect(topTokens).toHaveBeenCalledTimes(requests);
  await expect(askKnownGood({ topTokens }, "top5", false)).rejects.toMatchObject({ kind });
});

function modelOf(logprobs) {
  const ranked = Object.entries(logprobs)
    .map(([token, logprob]) => ({ token, logprob }))
    .sort((a, b) => b.logprob - a.logprob);
  return {
    tokenize: async () => null,
    topTokens: vi.fn(async (_, count) => ranked.slice(0, count)),
    scoreContinuation: vi.fn(async (_, text) => ({
      logprob: logprobs[text] ?? -50,
      greedy: ranked[0].token === text,
    })),
  };
}

test("one-token choices take one request, and their exact spelling counts", async () => {
  const client = modelOf({ A: -0.1, " a": -0.2, " B": -1, " A": -2, " The": -3, " C": -4 });
  const { reply } = await createAsker(settingsOf("loglikelihood", client))(bare, questionOf());
  expect(reply.choices.map((choice) => choice?.logprob)).toEqual([-2, -1, undefined, undefined]);
  expect([client.topTokens.mock.calls.length, client.scoreContinuation.mock.calls.length]).toEqual([1, 0]);
});

test("the one-request path always scores as asking for every choice does", async () => {
  const tokens = [" yes", " no", " maybe", " A", " ", "yes", " The", "\n", " I"];
  const rules = rulesOf("multiple_choice", ["acc", "acc_norm", "acc_bytes", "exact_match"]);
  const question = questionOf({ choices: ["no", "yes", "maybe", "A"] });
  const score = createScorer(rules, "loglikelihood");
  const paths = new Set();
  const ranks = fc.uniqueArray(fc.integer({ min: 1, max: 200 }), { minLength: 9, maxLength: 9 });
  const agrees = async (values) => {
    const client = modelOf(Object.fromEntries(tokens.map((token, place) => [token, -values[place] / 10])));
    const quick = await createAsker(settingsOf("loglikelihood", client, { rules }))(bare, question);
    const noTop = { ...client, topTokens: () => failing("rejected") };
    const full = await createAsker(settingsOf("loglikelihood", noTop, { rules }))(bare, question);
    paths.add("top" in quick.reply);
    for (const key of [0, 1, 2, 3]) {
      expect(score({ ...question, keys: [key] }, quick.reply)).toEqual(
        score({ ...question, keys: [key] }, full.reply),
      );
    }
  };
  await fc.assert(fc.asyncProperty(ranks, agrees), { seed: 1, numRuns: 400 });
  expect(paths.size).toBe(2);
});

test.each([
  ["a metric needs every value", { rules: rulesOf("multiple_choice", ["mc2"]) }, {}],
  ["the choices are sentences", {}, { choices: ["a b", "c", "d", "e"] }],
  ["the choices are contexts", {}, { sharedContinuation: "x" }],
])("each choice is asked when %s", async (_, rest, fields) => {
  const client = modelOf({ " A": -1 });
  await createAsker(settingsOf("loglikelihood", client, rest))(bare, questionOf(fields));
  expect([client.topTokens.mock.calls.length, client.scoreContinuation.mock.calls.length]).toEqual([0, 4]);
});

test("a thinking model is given room, as much as the context allows, and keeps its examples", async () => {
  const generate = vi.fn(async (_, { maxTokens }) => {
    if (maxTokens > 5000) return failing("too_long");
    return maxTokens < 3000
      ? saying("", { reasoning: "Answer: A", cutOff: true })
      : saying("Answer: B", { reasoning: "Answer: A" });
  });
  const { reply, shotsUsed } = await createAsker(settingsOf("generate", { generate }, { chat: true }))(
    prefix,
    questionOf(),
  );
  expect([reply.generations, shotsUsed]).toEqual([[saying("Answer: B", { reasoning: "Answer: A" })], 3]);
  expect(generate.mock.calls[0][0].at(-1).content).toMatch(
    /D\. grey\n\n.*"Answer: X", where X is one of: A, B, C, D\.$/,
  );
});

test("a text reply that opens with a blank line is still read, up to the next one", async () => {
  const generate = async (_, { stop }) =>
    applyStops(saying("\n\nThe answer is B.\n\nNext?\nAnswer: C"), stop);
  const { reply } = await createAsker(settingsOf("generate", { generate }))(bare, questionOf());
  expect(reply.generations).toEqual([saying("The answer is B.")]);
});

test("unlisted choices are lettered, and a key that is always first is not always A", async () => {
  const rightLetter = (prompt) => /^(\w)\. the truth$/m.exec(prompt)[1];
  const ask = createAsker(
    settingsOf("generate", { generate: async (prompt) => saying(` ${rightLetter(prompt)}`) }),
  );
  const letters = new Set();
  for (let row = 0; row < 20; row++) {
    const question = questionOf({
      text: `Q: ${row}?\nA:`,
      choices: ["the truth", "a myth", "a lie"],
      keys: [0],
    });
    const { reply } = await ask(bare, question);
    letters.add(reply.generations[0].text);
    expect(createScorer(rulesOf(), "generate")(question, reply)).toMatchObject({
      state: "correct",
      answer: "the truth",
    });
  }
  expect(letters.size).toBe(3);
});

test("the judge sees the rubric and the answer without its reasoning", async () => {
  const rules = rulesOf("generate_until", [["judge", { rubric: "Must name the capital." }]], { repeats: 2 });
  const client = { generate: async () => saying("Paris", { reasoning: "Perhaps Lyon" }) };
  const judge = { generate: vi.fn(async () => saying("Verdict: correct")) };
  expect(() => createAsker(settingsOf("generate", client, { rules }))).toThrow("judge model");
  const { reply } = await createAsker(settingsOf("generate", client, { rules, judge }))(bare, questionOf());
  expect([reply.generations.length, reply.verdict]).toEqual([2, "Verdict: correct"]);
  const [{ content }] = judge.generate.mock.calls[0][0];
  expect(content).toMatch(/Must name the capital.*"Paris"/s);
  expect(content).not.toContain("Lyon");
});
