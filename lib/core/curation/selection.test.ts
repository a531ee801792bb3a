import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "@/lib/core/collections";
import { seededRandom } from "@/lib/core/stats/random";
import { drawFromGroups, sizesOf } from "./draw";
import { byLabel, compareChoices, quotasOf } from "./selection";

const unlabelled = (sizes) => sizes.map((size) => [size]);
const take = (held, size, selection, balanceLabels = false) =>
  quotasOf(held, { size, selection, balanceLabels });

// The paper's Table 6, from topic -1 on. A topic under the level gave all that it had.
const TABLE_6 = [
  308, 747, 746, 746, 746, 746, 746, 701, 746, 746, 674, 349, 356, 317, 314, 293, 200, 178, 172, 169,
];
// The paper does not give the sizes of the levelled topics, and the outcome does not depend on them.
const sourceOf = (table, level) =>
  table.map((count, topic) => (count >= level ? Math.round(500_000 / (topic + 1) ** 2) : count));

test("round-robin reproduces the levelling of Table 6, which is far from the source's mix", () => {
  const held = unlabelled(sourceOf(TABLE_6, 746));
  expect(take(held, 10_000, "round-robin").flat()).toEqual(TABLE_6);
  const [proportional, roundRobin] = compareChoices(held, 10_000);
  expect(proportional.distance).toBeLessThan(0.001);
  expect(roundRobin.distance).toBeGreaterThan(0.5);
});

test("round-robin gives the odd record to the outliers, as in Table 9", () => {
  const table = [2406, 2405, 2405, 1842, 246, 146, 92, 78, 70, 62, 48, 41, 33, 26, 24, 24, 16, 12, 12, 12];
  expect(take(unlabelled(sourceOf(table, 2405)), 10_000, "round-robin").flat()).toEqual(table);
});

const tables = fc
  .integer({ min: 1, max: 4 })
  .chain((labels) =>
    fc.array(fc.array(fc.nat(40), { minLength: labels, maxLength: labels }), { minLength: 1, maxLength: 8 }),
  )
  .filter((held) => sum(held.flat()) > 0);

test("every rule takes exactly the size, of records that exist, and keeps its own promise", () => {
  fc.assert(
    fc.property(tables, fc.integer({ min: 1, max: 400 }), (held, asked) => {
      const total = sum(held.flat());
      const size = Math.min(asked, total);
      for (const { selection, balanceLabels } of compareChoices(held, size)) {
        const taken = take(held, asked, selection, balanceLabels);
        expect(sum(taken.flat())).toBe(size);
        expect(taken.flat().every((count, cell) => count >= 0 && count <= held.flat()[cell])).toBe(true);
        if (!balanceLabels && selection === "proportional") {
          for (const [topic, counts] of taken.entries())
            expect(Math.abs(sum(counts) - (sum(held[topic]) * size) / total)).toBeLessThan(1);
          continue;
        }
        const totals = balanceLabels ? byLabel : (counts) => counts.map(sum);
        const unspent = totals(taken).filter((count, at) => count < totals(held)[at]);
        expect(Math.max(...totals(taken)) - Math.min(...unspent)).toBeLessThanOrEqual(1);
      }
    }),
  );
});

test.each(["proportional", "round-robin"])(
  "balancing %s keeps the topics' sizes, and ties no label to a topic",
  (rule) => {
    const held = [
      [4000, 1010],
      [4000, 990],
      [800, 200],
      [800, 200],
    ];
    const taken = take(held, 600, rule, true);
    for (const [topic, [first, second]] of taken.entries()) {
      expect(Math.abs(first + second - sum(take(held, 600, rule)[topic]))).toBeLessThanOrEqual(1);
      expect(Math.abs(first - second)).toBeLessThanOrEqual(4);
    }
  },
);

test("a draw meets its quotas, favours no position, and skips what is in no group", () => {
  const groups = Array.from({ length: 9000 }, (_, place) => (place % 3) - 1);
  const drawn = drawFromGroups(groups, [1000, 5000], seededRandom(1));
  expect(
    sizesOf(
      drawn.map((place) => groups[place] + 1),
      3,
    ),
  ).toEqual([0, 1000, 3000]);
  const early = drawn.filter((place) => groups[place] === 0 && place < 4500).length;
  expect(Math.abs(early - 500)).toBeLessThan(50);
});
