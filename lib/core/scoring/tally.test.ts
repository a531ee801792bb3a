import { expect, test } from "vitest";
import { questionOf, rulesOf, shapeOf, topOf } from "@/e2e/support/scoring-fixtures";
import { averageGroup } from "./group";
import { createScorer } from "./score";
import { runSummary } from "./summary";
import { createTally } from "./tally";

const range = (n) => [...Array(n).keys()];

/** A run in which `answerOf(position, key, variant)` gives a choice's place, null for no answer, or a failed state. */
function run(n, answerOf, { keyOf = (position) => position % 4, variants = 1, rules = rulesOf() } = {}) {
  const tally = createTally(
    rules,
    "top5",
    shapeOf(range(n).map((position) => ({ keys: [keyOf(position)] }))),
  );
  const score = createScorer(rules, "top5");
  for (const position of range(n)) {
    for (const variant of range(variants)) {
      const key = (keyOf(position) + variant) % 4;
      const question = questionOf({
        position,
        variant,
        keys: [key],
        subject: `s${position % 2}`,
        tags: { course: "MS200" },
      });
      const answer = answerOf(position, key, variant);
      const failure = typeof answer === "string" && { state: answer, answer: null, metrics: {} };
      tally.add({
        ...question,
        ...(failure || score(question, { method: "top5", top: topOf("ABCD"[answer] ?? "?") })),
      });
    }
    if (position === 1) tally.summary();
  }
  return runSummary.parse(JSON.parse(JSON.stringify(tally.summary())));
}

const kinds = (summary) => summary.verdicts.map(({ kind }) => kind);
const rightBelow = (count) => (position, key) => (position < count ? key : (key + 1) % 4);

test("a sound run has its interval, its breakdowns and no verdict", () => {
  const summary = run(577, rightBelow(400));
  expect(summary).toMatchObject({
    n: 577,
    counts: { correct: 400, wrong: 177 },
    metrics: [
      {
        metric: "acc",
        value: 400 / 577,
        low: expect.closeTo(0.654439, 5),
        high: expect.closeTo(0.729487, 5),
      },
    ],
    subjects: [
      { name: "s0", n: 289, value: 200 / 289 },
      { name: "s1", n: 288, value: 200 / 288 },
    ],
    tags: [{ tag: "course", name: "MS200", n: 577 }],
    verdicts: [],
  });
});

test("failures are outside the score, and a missing answer is inside it", () => {
  const summary = run(8, (position, key) => (position < 3 ? ["error", "too_long", null][position] : key));
  expect([summary.n, summary.metrics[0].value, kinds(summary)]).toEqual([
    6,
    5 / 6,
    ["incomplete", "no_answer"],
  ]);
  expect(run(3, () => "error")).toMatchObject({ n: 0, metrics: [], verdicts: [{ kind: "incomplete" }] });
});

test("always giving the commoner label is called out, however high it scores", () => {
  const summary = run(200, () => 0, { keyOf: (position) => Number(position >= 147) });
  expect(kinds(summary)).toEqual(["one_answer", "baseline"]);
  expect(summary.verdicts[1].message).toContain('always answering "A" gets 73.5%');
});

test("the baseline verdict needs evidence", () => {
  expect(kinds(run(400, rightBelow(108)))).toEqual(["baseline"]);
  expect(kinds(run(400, rightBelow(130)))).toEqual([]);
  expect(kinds(run(24, rightBelow(9)))).toEqual([]);
  expect(kinds(run(4, rightBelow(1)))).toEqual([]);
  expect(kinds(run(100, rightBelow(100), { keyOf: () => 0 }))).toEqual([]);
});

test("rotation adds its own metrics and leaves the score alone", () => {
  const summary = run(
    40,
    (position, key, variant) => (position < 20 || variant === 0 ? key : (key + 1) % 4),
    { variants: 4 },
  );
  expect(summary.metrics.map(({ metric, value, n }) => [metric, value, n])).toEqual([
    ["acc", 1, 40],
    ["acc_rotation_mean", 0.625, 40],
    ["acc_every_rotation", 0.5, 40],
  ]);
  expect(kinds(summary)).toEqual(["option_order"]);
  const failed = run(40, (position, key, variant) => (position === 0 && variant === 3 ? "error" : key), {
    variants: 4,
  });
  expect([failed.n, failed.metrics[2].n, failed.metrics[2].value, kinds(failed)]).toEqual([
    40,
    39,
    1,
    ["incomplete"],
  ]);
});

test("f1 and mcc are computed over all rows, as scikit-learn does", () => {
  const answerOf = (position) => Number(position < 40 || (position >= 50 && position < 65));
  const { metrics } = run(200, answerOf, {
    keyOf: (position) => Number(position < 50),
    rules: rulesOf("multiple_choice", ["f1", "mcc"]),
  });
  expect(metrics.map(({ value }) => value)).toEqual([
    expect.closeTo(0.761905, 5),
    expect.closeTo(0.678834, 5),
  ]);
});

function tallyOf(rules, method, n, rowOf) {
  const tally = createTally(rules, method, shapeOf([{ choices: null }]));
  for (const position of range(n))
    tally.add({ position, variant: 0, subject: null, answer: null, ...rowOf(position) });
  return tally.summary();
}

test.each([200, 20_000])("the perplexity of %i rows has SciPy's bootstrap error", (n) => {
  const rowOf = (position) => ({
    state: "scored",
    metrics: { perplexity: -((position % 200) % 7) * 0.5 - 0.1 },
  });
  const { metrics } = tallyOf(rulesOf("loglikelihood"), "loglikelihood", n, rowOf);
  expect(metrics).toMatchObject([{ value: expect.closeTo(4.879291, 5), higherIsBetter: false }]);
  expect((metrics[0].stderr * Math.sqrt(n / 200)) / 0.344069).toBeCloseTo(1, 1);
});

test("replies cut off, or wrong only by spacing, get a verdict", () => {
  const rowOf = (position) => ({
    state: "wrong",
    metrics: { exact_match: 0, [position ? "cut_off" : "spacing_miss"]: 1 },
  });
  expect(kinds(tallyOf(rulesOf("generate_until"), "generate", 3, rowOf))).toEqual(["cut_off", "spacing"]);
});

test("a group's mean and pooled error are lm-evaluation-harness's", () => {
  const leaves = [run(100, rightBelow(30)), run(20, rightBelow(16)), { metrics: [] }];
  const stderr = expect.closeTo(0.04134053154015558, 12);
  const [weighted] = averageGroup(leaves, { metric: "acc" });
  const [equal] = averageGroup(leaves, { metric: "acc", weightBySize: false });
  expect(weighted).toMatchObject({ metric: "acc", value: expect.closeTo(0.383333, 5), stderr, n: 120 });
  expect(equal).toMatchObject({ value: expect.closeTo(0.55), stderr });
  expect(equal.high - equal.low).toBeGreaterThan(weighted.high - weighted.low);
  expect(averageGroup(leaves, { metric: "acc", filters: ["strict"] })).toEqual([]);
});
