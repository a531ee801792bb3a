import type { Difference } from "./paired";
import { holm, SIGNIFICANCE } from "./tails";

/**
 * Each entrant's rank: 1 plus the number of others that are significantly better, after Holm's correction
 * over all pairs. `compare` is given each pair once, in the order of `entrants`.
 */
export function ranksWithTies<Entrant>(
  entrants: Entrant[],
  compare: (first: Entrant, second: Entrant) => Pick<Difference, "difference" | "p">,
): Map<Entrant, number> {
  const pairs = entrants.flatMap((first, place) =>
    entrants.slice(place + 1).map((second) => {
      const { difference, p } = compare(first, second);
      return { p, worse: difference > 0 ? first : second };
    }),
  );
  const adjusted = holm(pairs.map(({ p }) => p));
  const ranks = new Map(entrants.map((entrant) => [entrant, 1]));
  for (const [place, { worse }] of pairs.entries())
    if ((adjusted[place] ?? 1) < SIGNIFICANCE) ranks.set(worse, (ranks.get(worse) ?? 1) + 1);
  return ranks;
}
