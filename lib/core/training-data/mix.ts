import { shuffle } from "@/lib/core/stats/random";
export interface Portion {
  /** The rows that the source has left after cleaning. */
  usable: number;
  count?: number;
  ratio?: number;
}

/** How many rows each source gives: its count, all it has, or its part of the largest mix that keeps the ratio. */
export function portionSizes(portions: Portion[]): number[] {
  const unit = Math.min(...portions.flatMap(({ usable, ratio }) => (ratio ? usable / ratio : [])));
  return portions.map(({ usable, count, ratio }) =>
    Math.min(usable, ratio ? Math.round(unit * ratio) : (count ?? usable)),
  );
}

/**
 * Draws whole groups, given each row's group, until they hold `share` of the rows. If every group is too
 * large, it takes the smallest, but never the only one.
 */
export function drawGroups(groupOfRows: number[], share: number, random: () => number): Set<number> {
  const sizes = new Map<number, number>();
  for (const group of groupOfRows) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const drawn = new Set<number>();
  if (share === 0 || sizes.size < 2) return drawn;
  const groups = shuffle([...sizes.keys()], random);
  const sizeOf = (group: number) => sizes.get(group) ?? 0;
  let room = Math.round(groupOfRows.length * share);
  for (const group of groups) {
    if (sizeOf(group) > room) continue;
    drawn.add(group);
    room -= sizeOf(group);
  }
  if (drawn.size === 0) drawn.add(groups.reduce((a, b) => (sizeOf(b) < sizeOf(a) ? b : a)));
  return drawn;
}
