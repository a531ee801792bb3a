import { expect, test } from "vitest";
import { averageDifference, pairedDifference, sampleOf } from "./paired";
import { seededRandom } from "./random";
import { ranksWithTies } from "./ranks";
import { holm, mcNemarP, studentP } from "./tails";

// Expected values are from SciPy 1.17 and statsmodels 0.15.

const near = (value) => expect.closeTo(value, 5);
const rows = [...Array(200).keys()];

test.each([
  [0, 5, 0.0625],
  [6, 0, 0.03125],
  [12, 3, 0.03515625],
  [40, 61, 0.046044066929342785],
  [700, 820, 0.002260528308299211],
  [50000, 50700, 0.02761286943193814],
  [300, 0, 9.818186930595453e-91],
  [4, 5, 1],
  [0, 0, 1],
])("McNemar's exact test of %i gained and %i lost", (gained, lost, p) =>
  expect(mcNemarP(gained, lost) / p).toBeCloseTo(1, 8),
);

test.each([
  [0.3, 1, 0.8144528418445154],
  [2.1, 4, 0.10365328631760218],
  [-1.96, 576, 0.050477512704585226],
  [6, 30, 1.3942768767204764e-6],
  [2.5, 1e7, 0.01241934653657847],
  [0.01, 14000, 0.9920214298559736],
])("Student's p of %f with %i degrees of freedom", (t, degrees, p) =>
  expect(studentP(t, 1, degrees) / p).toBeCloseTo(1, 6),
);

test("Holm's correction", () =>
  expect(holm([0.01, 0.04, 0.03, 0.005, 0.7, 0.03])).toEqual([0.05, 0.12, 0.12, 0.03, 0.7, 0.12].map(near)));

function flipped(n, gained, lost) {
  const run = (right) => sampleOf(Uint8Array.from({ length: n }, (_, at) => right(n - 1 - at)));
  return pairedDifference(
    run((at) => at >= gained),
    run((at) => at < gained || at >= gained + lost),
  );
}

test("right or wrong answers are paired question by question", () => {
  expect(flipped(577, 30, 18)).toMatchObject({
    ...{ gained: 30, lost: 18, difference: 12 / 577, test: "mcnemar", p: mcNemarP(30, 18) },
    ...{ low: near(-0.00315117), high: near(0.04460195) },
  });
  expect(flipped(64, 64, 0)).toMatchObject({ gained: 64, difference: 1, high: 1 });
});

test("other means get Student's paired test", () => {
  const first = sampleOf(Float64Array.from(rows, (row) => ((row * 7) % 11) / 10));
  const second = sampleOf(Float64Array.from(rows, (row) => ((row * 5) % 13) / 11));
  expect(pairedDifference(first, second)).toMatchObject({
    ...{ test: "t", gained: null },
    ...{ p: near(0.18132223), low: near(-0.02079048), high: near(0.10924503) },
  });
  expect(pairedDifference(first, first)).toMatchObject({ difference: 0, p: 1 });
  expect(pairedDifference(sampleOf(Float64Array.of(0, 0)), sampleOf(Float64Array.of(1, 1))).p).toBe(0.5);
});

test("shared passages get the cluster-robust test, which here undoes a false finding", () => {
  const passages = Uint32Array.from(rows, (row) => Math.sqrt(row * 4));
  const values = (by, flip) =>
    Uint8Array.from(rows, (row) => (passages[row] % by !== 0) ^ (row % flip === 0));
  const [first, second] = [values(3, 17), values(5, 13)];
  expect(pairedDifference(sampleOf(first), sampleOf(second)).p).toBeLessThan(0.05);
  expect(pairedDifference(sampleOf(first, passages), sampleOf(second, passages))).toMatchObject({
    ...{ test: "clustered", gained: 60, lost: 37 },
    ...{ p: near(0.39790721), low: near(-0.15969462), high: near(0.38969462) },
  });
});

test("over tasks of one size, the test of an average is McNemar's on all their questions", () => {
  const { difference, p } = averageDifference([flipped(5000, 30, 18), flipped(5000, 25, 15)]);
  expect([difference, p]).toEqual([near(0.0022), expect.closeTo(0.01901647, 4)]);
});

test("a tiny task cannot make an average significant", () =>
  expect(averageDifference([flipped(3, 3, 0), flipped(1000, 50, 50)]).p).toBeGreaterThan(0.05));

test("eight equally able models are told apart on under one board in twenty, and a better one is found", () => {
  const random = seededRandom(1);
  const model = (skill) =>
    [40, 577].map((n) => sampleOf(Uint8Array.from({ length: n }, () => random() < skill)));
  const rank = (skills) => [
    ...ranksWithTies(skills.map(model), (first, second) =>
      averageDifference(first.map((task, place) => pairedDifference(task, second[place]))),
    ).values(),
  ];
  const split = Array.from({ length: 500 }, () => rank(Array(8).fill(0.7))).filter(
    (ranks) => Math.max(...ranks) > 1,
  );
  expect(split.length).toBeLessThan(25);
  expect(rank([0.5, 0.95, 0.5])).toEqual([2, 1, 2]);
});
