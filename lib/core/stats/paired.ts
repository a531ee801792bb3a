import { type Interval, meanOf, studentT95, Z_95 } from "./intervals";
import { mcNemarP, studentP } from "./tails";

/** One run's value for each question, in the form that is quickest to pair with many others. */
export interface Sample {
  n: number;
  /** One bit a question, where every value is right or wrong. */
  bits: Uint32Array | null;
  /** The sum of each independent unit: a passage, or a question. Null where the bits say it all. */
  sums: Float64Array | null;
  /** The questions of each passage; null where none is shared. */
  sizes: Float64Array | null;
}

export const PAIRED_TESTS = ["mcnemar", "t", "clustered", "stratified"] as const;

/** The second run's score less the first's, on the same questions. */
export interface Difference extends Interval {
  n: number;
  difference: number;
  p: number;
  test: (typeof PAIRED_TESTS)[number];
  /** Questions that only the second got right, and only the first; null unless values are right or wrong. */
  gained: number | null;
  lost: number | null;
  /** The difference's variance if the runs were interchangeable, and its degrees of freedom. */
  nullVariance: number;
  degrees: number;
}

/** Bytes are right (1) or wrong (0). `passages` numbers each question's passage. */
export function sampleOf(values: Uint8Array | Float64Array, passages: Uint32Array | null = null): Sample {
  const n = values.length;
  const bits = values instanceof Uint8Array ? new Uint32Array(Math.ceil(n / 32)) : null;
  if (bits)
    for (let at = 0; at < n; at++) bits[at >> 5] = (bits[at >> 5] ?? 0) | ((values[at] ?? 0) << (at & 31));
  const places = new Map([...new Set(passages)].map((passage, place) => [passage, place]));
  if (!passages || places.size < 2 || places.size === n)
    return { n, bits, sums: values instanceof Uint8Array ? null : values, sizes: null };
  const [sums, sizes] = [new Float64Array(places.size), new Float64Array(places.size)];
  for (let at = 0; at < n; at++) {
    const place = places.get(passages[at] ?? 0) ?? 0;
    sums[place] = (sums[place] ?? 0) + (values[at] ?? 0);
    sizes[place] = (sizes[place] ?? 0) + 1;
  }
  return { n, bits, sums, sizes };
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** McNemar's exact test, with the Bonett–Price interval. */
function byCounts(first: Uint32Array, second: Uint32Array, n: number): Difference {
  let gained = 0;
  let lost = 0;
  for (let at = 0; at < first.length; at++) {
    const before = first[at] ?? 0;
    const after = second[at] ?? 0;
    gained += countBits(after & ~before);
    lost += countBits(before & ~after);
  }
  const centre = (gained - lost) / (n + 2);
  const half = Z_95 * Math.sqrt(((gained + lost + 2) / (n + 2) - centre ** 2) / (n + 2));
  return {
    n,
    gained,
    lost,
    difference: (gained - lost) / n,
    low: Math.max(-1, centre - half),
    high: Math.min(1, centre + half),
    p: mcNemarP(gained, lost),
    test: "mcnemar",
    nullVariance: (gained + lost) / n ** 2,
    degrees: n - 1,
  };
}

/** Student's paired test, with the cluster-robust error where units hold several questions. */
function bySums(first: Float64Array, second: Float64Array, { n, sizes }: Sample): Difference {
  const units = first.length;
  let total = 0;
  let squares = 0;
  for (let at = 0; at < units; at++) {
    const gap = (second[at] ?? 0) - (first[at] ?? 0);
    total += gap;
    squares += gap * gap;
  }
  const difference = total / n;
  let residuals = 0;
  for (let at = 0; at < units; at++)
    residuals += ((second[at] ?? 0) - (first[at] ?? 0) - (sizes?.[at] ?? 1) * difference) ** 2;
  const stderr = Math.sqrt((residuals * units) / (units - 1)) / n;
  const half = studentT95(units - 1) * stderr;
  return {
    n,
    gained: null,
    lost: null,
    difference,
    low: difference - half,
    high: difference + half,
    // Equal gaps have no spread, yet no test can say more than that each unit fell the same way.
    p: Math.max(studentP(difference, stderr, units - 1), 2 ** (1 - units)),
    test: sizes ? "clustered" : "t",
    nullVariance: squares / n ** 2,
    degrees: units - 1,
  };
}

/** Needs two questions or more, unless values are right or wrong. */
export function pairedDifference(first: Sample, second: Sample): Difference {
  const counted = first.bits && second.bits && byCounts(first.bits, second.bits, first.n);
  const summed = first.sums && second.sums && bySums(first.sums, second.sums, first);
  const either = counted ?? summed;
  if (!either || first.n !== second.n) throw new Error("The runs do not have the same questions.");
  if (!counted || !summed) return either;
  // Shared passages may only weaken the evidence.
  return {
    ...summed,
    gained: counted.gained,
    lost: counted.lost,
    low: Math.max(-1, Math.min(counted.low, summed.low)),
    high: Math.min(1, Math.max(counted.high, summed.high)),
    p: Math.max(counted.p, summed.p),
    nullVariance: Math.max(counted.nullVariance, summed.nullVariance),
  };
}

/** The difference of two equal-weighted averages, from the difference in each task. */
export function averageDifference(tasks: Difference[]): Difference {
  const [first] = tasks;
  if (first && tasks.length === 1) return first;
  const total = (of: (task: Difference) => number) => tasks.reduce((sum, task) => sum + of(task), 0);
  const { value, low, high } = meanOf(
    tasks.map(({ difference, low, high }) => ({ value: difference, low, high })),
  );
  const nullVariance = total((task) => task.nullVariance) / tasks.length ** 2;
  const degrees = total((task) => task.degrees);
  return {
    ...{ n: total((task) => task.n), gained: null, lost: null, difference: value, low, high },
    p: studentP(value, Math.sqrt(nullVariance), degrees),
    ...{ test: "stratified", nullVariance, degrees },
  };
}
