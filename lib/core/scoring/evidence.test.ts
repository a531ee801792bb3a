import { expect, test } from "vitest";
import { questionOf, rulesOf, shapeOf } from "@/e2e/support/scoring-fixtures";
import { pairedDifference, sampleOf } from "@/lib/core/stats/paired";
import { createOutcomeTally } from "./outcomes";
import { createScorer } from "./score";
import { createTally } from "./tally";

// Expected values are from SciPy 1.17 and statsmodels 0.15.

/** Two hundred questions; `rowOf` gives each one's key, answer and further fields. */
function run(rowOf, rules = rulesOf()) {
  const rows = [...Array(200).keys()].map((position) => {
    const { key = position % 4, answer = key, logprob = -0.1, ...fields } = rowOf(position);
    const question = questionOf({ position, keys: [key], targets: ["ABCD"[key]], ...fields });
    return { question, top: [{ token: "ABCD"[answer] ?? "?", logprob }] };
  });
  const tally = createTally(rules, "top5", shapeOf(rows.map(({ question }) => question)));
  const score = createScorer(rules, "top5");
  for (const { question, top } of rows)
    tally.add({ ...question, ...score(question, { method: "top5", top }) });
  return { ...tally.summary(), outcomes: tally.outcomes() };
}

test("shared passages widen Wilson's interval by the design effect, and lone questions do not", () => {
  const rowOf = (row) => {
    const passage = Math.floor(Math.sqrt(row * 4));
    return { key: 0, answer: (passage % 3 !== 0) ^ (row % 17 === 0) ? 0 : 1, passage: `p${passage}` };
  };
  expect(run(rowOf)).toMatchObject({
    passages: 28,
    metrics: [{ value: 0.64, low: expect.closeTo(0.442952, 5), high: expect.closeTo(0.798978, 5) }],
  });
  const plain = run((row) => ({ ...rowOf(row), passage: undefined })).metrics;
  for (const passage of ["", "the only one"])
    expect(run((row) => ({ ...rowOf(row), passage }))).toMatchObject({ passages: null, metrics: plain });
});

test("always giving the commoner label has a balanced accuracy of a half", () => {
  const { metrics, confusion } = run((row) => ({ key: Number(row >= 147), answer: row === 199 ? -1 : 0 }));
  expect(metrics[0].value).toBe(0.735);
  expect(confusion.balancedAccuracy).toBe(0.5);
  expect(confusion.counts.slice(0, 2)).toEqual([
    [147, 0, 0, 0, 0],
    [52, 0, 0, 0, 1],
  ]);
});

test("little probability on the labels is called out once it is the rule", () => {
  const verdictsAt = (faint) => run((row) => ({ logprob: row < faint ? -3 : -1 })).verdicts;
  expect(verdictsAt(60)).toEqual([]);
  expect(verdictsAt(150)).toEqual([{ kind: "off_labels", message: expect.stringContaining("150 of 200") }]);
});

test.each([
  ["proportion", Uint8Array, (row) => row % 2],
  ["mean", Float64Array, (row) => row / 7000],
])("a long run's outcomes for a %s are all kept, in order", (aggregation, Kind, scoreOf) => {
  const rows = [...Array(5000).keys()];
  const tally = createOutcomeTally({ key: "score", aggregation });
  for (const row of rows) tally.add({ score: scoreOf(row) }, `subject ${row % 300}`, row >> 1);
  const { values, passages, subjects } = tally.result();
  expect(values).toEqual(Kind.from(rows, scoreOf));
  expect(passages).toEqual(Uint32Array.from(rows, (row) => row >> 1));
  expect(subjects.places).toEqual(Uint32Array.from(rows, (row) => row % 300));
});

test("two F1 scores are paired as SciPy's paired bootstrap pairs them", () => {
  const [first, second] = [5, 7].map((flip) => {
    const rowOf = (row) => ({ key: Number(row % 4 === 0), answer: (row % 4 === 0) ^ (row % flip === 0) });
    return sampleOf(run(rowOf, rulesOf("multiple_choice", ["f1"])).outcomes.values);
  });
  expect(pairedDifference(first, second)).toMatchObject({
    difference: expect.closeTo(0.0766961651917405, 10),
    low: expect.closeTo(-0.0361, 2),
    high: expect.closeTo(0.1907, 2),
  });
});
