import { expect, test } from "vitest";
import { bradleyTerry } from "./bradley-terry";
import { seededRandom } from "./random";

const times = (count, winner, ...players) => Array.from({ length: count }, () => ({ players, winner }));

test("two players' gap and interval are those of the log odds", () => {
  const rated = bradleyTerry([...times(750, "a", "a", "b"), ...times(250, "b", "a", "b")]);
  const [a, b] = [rated.get("a"), rated.get("b")];
  expect(a.value - b.value).toBeCloseTo(400 * Math.log10(3), 0);
  expect(a.value + b.value).toBeCloseTo(2000);
  expect(a.high - a.value).toBeCloseTo(((1.96 * 400) / Math.LN10 / 2) * Math.sqrt(1 / 750 + 1 / 250), 1);
});

test("a tie is half a win, and a clean sweep keeps a wide, finite interval", () => {
  const halves = bradleyTerry([...times(10, "a", "a", "b"), ...times(20, null, "a", "b")]);
  const wholes = bradleyTerry([...times(20, "a", "a", "b"), ...times(10, "b", "a", "b")]);
  expect(halves.get("a").value).toBeCloseTo(wholes.get("a").value);
  const { value, low, high } = bradleyTerry(times(10, "a", "a", "b")).get("a");
  expect(value).toBeLessThan(1500);
  expect(high - low).toBeGreaterThan(400);
});

test("players with few votes, or none that link them to the rest, get no rating", () => {
  expect(bradleyTerry(times(9, "a", "a", "b")).size).toBe(0);
  const contests = [
    ...times(12, "a", "a", "b", "c"),
    ...times(3, "new", "a", "new"),
    ...times(50, "x", "x", "y"),
  ];
  expect([...bradleyTerry(contests).keys()].sort()).toEqual(["a", "b", "c"]);
});

test("intervals from best-of-five votes cover the true ratings about 95% of the time", () => {
  const truth = { a: 1150, b: 1050, c: 1000, d: 950, e: 850 };
  const players = Object.keys(truth);
  const random = seededRandom(7);
  // The largest strength plus Gumbel noise is a draw from the model.
  const draw = () =>
    players
      .map((one) => [one, (truth[one] * Math.LN10) / 400 - Math.log(-Math.log(random()))])
      .sort((left, right) => right[1] - left[1])[0][0];
  const covered = Array.from({ length: 200 }, () => {
    const rated = bradleyTerry(Array.from({ length: 150 }, () => ({ players, winner: draw() })));
    return players.map((one) => rated.get(one).low <= truth[one] && truth[one] <= rated.get(one).high);
  }).flat();
  const share = covered.filter(Boolean).length / covered.length;
  expect(share).toBeGreaterThan(0.92);
  expect(share).toBeLessThan(0.98);
});
