import { shuffle } from "@/lib/core/stats/random";
import { type ChoiceItem, OPTIONS, type PairItem } from "./forms";
import { choiceCredits, pairSigns } from "./shortcuts";
import type { WordCounts } from "./words";

/** `leanings` says how far it takes each shortcut's score from chance, in questions. */
interface Candidate<Item> {
  item: Item;
  leanings: Float32Array;
}

const LOOK_AT = 128;
const CUTS = 15;

/** The questions that a shortcut may gain: 3% or one standard error, whichever is less, but always two. */
const toleranceAt = (size: number) => Math.max(2, Math.min(0.03 * size, Math.sqrt(size) / 2));

/**
 * Takes from each pool in turn the candidate that best offsets those taken before: the minimisation by which
 * clinical trials balance their arms (Pocock and Simon, 1975).
 */
function pickEvenly<Item>(pools: Candidate<Item>[][], size: number, random: () => number): Item[] {
  const totals = new Float32Array(pools[0]?.[0]?.leanings.length ?? 0);
  function costOf({ leanings }: Candidate<Item>): number {
    let cost = 0;
    for (let at = 0; at < totals.length; at++) cost += ((totals[at] ?? 0) + (leanings[at] ?? 0)) ** 2;
    return cost;
  }
  for (const pool of pools) shuffle(pool, random);
  const picked: Item[] = [];
  let balanced = 0;
  while (picked.length + pools.length <= size && pools.every(({ length }) => length > 0)) {
    for (const pool of pools) {
      const from = Math.floor(random() * Math.max(0, pool.length - LOOK_AT + 1));
      const costs = pool.slice(from, from + LOOK_AT).map(costOf);
      const [best] = pool.splice(from + costs.indexOf(Math.min(...costs)), 1) as [Candidate<Item>];
      for (const [at, leaning] of best.leanings.entries()) totals[at] = (totals[at] ?? 0) + leaning;
      picked.push(best.item);
    }
    const allowed = toleranceAt(picked.length);
    if (totals.every((total) => Math.abs(total) <= allowed)) balanced = picked.length;
  }
  return shuffle(picked.slice(0, balanced), random);
}

/** Up to `size` pairs, half of them true, such that no cut-off on any sign tells true from false. */
export function balancePairs<Pair extends PairItem>(
  pairs: Pair[],
  size: number,
  counts: WordCounts,
  random: () => number,
): Pair[] {
  const signs = pairs.map((pair) => Object.values(pairSigns(pair, counts)));
  const cuts = (signs[0] ?? []).flatMap((_, sign) => {
    const sorted = Float64Array.from(signs, (values) => values[sign] ?? 0).sort();
    const at = (cut: number) => sorted[Math.floor((sorted.length * (cut + 1)) / (CUTS + 1))] ?? 0;
    return [...new Set(Array.from({ length: CUTS }, (_, cut) => at(cut)))].map((value) => ({ sign, value }));
  });
  const candidates = pairs.map((item, place) => {
    const isRight = ({ sign, value }: (typeof cuts)[number]) =>
      (signs[place]?.[sign] ?? 0) > value === (item.label === 1);
    return { item, leanings: Float32Array.from(cuts, (cut) => (isRight(cut) ? 0.5 : -0.5)) };
  });
  const pools = [1, 0].map((label) => candidates.filter(({ item }) => item.label === label));
  return pickEvenly(pools, size, random);
}

/** Up to `size` questions among which the key is the longest option, and so on, as often as by chance. */
export function balanceChoices<Choice extends ChoiceItem>(
  questions: Choice[],
  size: number,
  counts: WordCounts,
  random: () => number,
): Choice[] {
  const candidates = questions.map((item) => ({
    item,
    leanings: Float32Array.from(Object.values(choiceCredits(item, counts)), (credit) => credit - 1 / OPTIONS),
  }));
  return pickEvenly([candidates], size, random);
}
