import { expect, test } from "vitest";
import { bootstrapCounts } from "./bootstrap";
import { binaryF1, matthews } from "./confusion";
import { studentT95, wilson } from "./intervals";
import { Moments } from "./moments";
import { drawBinomial, seededRandom } from "./random";

// Expected values are from SciPy 1.17 and scikit-learn 1.9.

test.each([
  [27, 120, 0.1594915466838353, 0.3075689948464516],
  [0, 10, 0, 0.27753279986288926],
  [400, 577, 0.6544386213252903, 0.7294871412274825],
])("the Wilson interval of %i in %i", (successes, n, low, high) => {
  expect(wilson(successes, n)).toEqual({ low: expect.closeTo(low, 12), high: expect.closeTo(high, 12) });
});

test.each([
  [1, 12.7062047],
  [4, 2.7764451],
  [5, 2.5705818],
  [10, 2.2281389],
  [100, 1.9839715],
])("Student's point for %i degrees of freedom", (degrees, point) =>
  expect(studentT95(degrees)).toBeCloseTo(point, 3),
);

test("a mean's error and interval", () => {
  const moments = new Moments();
  for (const value of [0.1, 0.4, 0.35, 0.8, 0.9, 0.05, 0.6]) moments.add(value);
  expect(moments.stderr).toBeCloseTo(0.12364916354855984, 12);
  expect(moments.interval(0, 1)).toEqual({
    low: expect.closeTo(0.154584, 4),
    high: expect.closeTo(0.759701, 4),
  });
});

const cellsOf = (counts) =>
  counts.map((count, place) => ({ actual: place >> 1, predicted: place & 1, count }));

test("F1 and Matthews' correlation", () => {
  expect(binaryF1(cellsOf([135, 15, 10, 40]))).toBeCloseTo(0.7619047619047619, 12);
  expect(matthews(cellsOf([135, 15, 10, 40]))).toBeCloseTo(0.6788335930269978, 12);
  const predictions = [0, 1, 1, -1, 2, 2, 0, 1];
  const cells = [0, 0, 1, 1, 2, 2, 2, 1].map((actual, row) => ({
    actual,
    predicted: predictions[row],
    count: 1,
  }));
  expect(matthews(cells)).toBeCloseTo(0.47776654295295456, 12);
  expect([binaryF1(cellsOf([9, 0, 0, 0])), matthews(cellsOf([9, 0, 4, 0]))]).toEqual([0, 0]);
});

test("resampling counts agrees with resampling rows, and repeats exactly", () => {
  const resample = () => bootstrapCounts([135, 15, 10, 40], (counts) => binaryF1(cellsOf(counts)));
  const { stderr, low, high } = resample();
  expect(Math.abs(stderr / 0.0471325 - 1)).toBeLessThan(0.04);
  expect([low, high]).toEqual([expect.closeTo(0.66, 2), expect.closeTo(0.8468, 2)]);
  expect(resample()).toEqual({ stderr, low, high });
});

test.each([
  [20, 0.1],
  [1000, 0.3],
  [1e6, 0.99999],
])("binomial draws of %i at %f have the right moments", (n, p) => {
  const random = seededRandom(1);
  const moments = new Moments();
  while (moments.n < 20_000) moments.add(drawBinomial(random, n, p));
  expect(Math.abs(moments.mean - n * p)).toBeLessThan(4 * moments.stderr);
  expect((moments.stderr ** 2 * moments.n) / (n * p * (1 - p))).toBeCloseTo(1, 1);
});
