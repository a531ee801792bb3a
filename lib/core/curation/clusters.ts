import {
  addTo,
  countOf,
  eachProduct,
  emptyRows,
  type Multiply,
  normalise,
  placeOfLargest,
  type Rows,
  release,
  rowOf,
} from "./vectors";

const SMOOTHING_PASSES = 3;
const ROUNDS = 8;

/** The places of the `count` largest values. */
function largestOf(values: Float32Array, count: number): Int32Array {
  const places = new Int32Array(count);
  const best = new Float32Array(count).fill(Number.NEGATIVE_INFINITY);
  let floor = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number;
    if (value <= floor) continue;
    let rank = count - 1;
    for (; rank > 0 && (best[rank - 1] as number) < value; rank--) {
      best[rank] = best[rank - 1] as number;
      places[rank] = places[rank - 1] as number;
    }
    best[rank] = value;
    places[rank] = at;
    floor = best[count - 1] as number;
  }
  return places;
}

/** Draws each row towards its nearest neighbours, which opens the gaps between groups as UMAP would. */
export async function smooth(rows: Rows, neighbours: number, multiply: Multiply): Promise<Rows> {
  const near: Int32Array[] = [];
  // A row is among its own nearest.
  await eachProduct(rows, rows, multiply, (products) => near.push(largestOf(products, neighbours + 1)));
  const buffers = [0, 1].map(() => emptyRows(countOf(rows), rows.width));
  let smoothed = rows;
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    const next = buffers[pass % 2] as Rows;
    for (const [row, others] of near.entries()) {
      const sum = rowOf(next, row).fill(0);
      for (const other of others) addTo(sum, rowOf(smoothed, other));
    }
    smoothed = normalise(next);
  }
  release((buffers[SMOOTHING_PASSES % 2] as Rows).values);
  return smoothed;
}

/** The mean direction of each group, for groups numbered from 0. */
export function centresOf(rows: Rows, groupOfRow: number[]): Rows {
  const centres = emptyRows(Math.max(...groupOfRow) + 1, rows.width);
  for (const [row, group] of groupOfRow.entries()) addTo(rowOf(centres, group), rowOf(rows, row));
  return normalise(centres);
}

/** Numbers the groups from 0, leaving no gaps. */
function renumber(groups: number[]): number[] {
  const used = [...new Set(groups)];
  const numbers = new Map(used.map((group, number) => [group, number]));
  return groups.map((group) => numbers.get(group) as number);
}

/** Spherical k-means from the rows at `starts`. Gives each row's group; a group that empties is dropped. */
export async function kMeans(rows: Rows, starts: number[], multiply: Multiply): Promise<number[]> {
  let centres = emptyRows(starts.length, rows.width);
  for (const [centre, row] of starts.entries()) rowOf(centres, centre).set(rowOf(rows, row));
  let groups: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const nearest: number[] = [];
    await eachProduct(rows, centres, multiply, (products) => nearest.push(placeOfLargest(products)));
    groups = renumber(nearest);
    centres = centresOf(rows, groups);
  }
  return groups;
}

export interface Limits {
  /** Groups, and rows in each. */
  most: number;
  leastSize: number;
}

/**
 * Average linkage, weighted by size. It joins the two most alike while there are too many or they are more
 * alike than `same`. `products` is the square table of likeness. Gives the new groups.
 */
export function merge(products: Float32Array, sizes: number[], limits: Limits, same: number): number[] {
  const count = sizes.length;
  const alike = Float64Array.from(products);
  const weights = [...sizes];
  let groups = sizes.map((_, group) => group);
  let open = [...groups];
  function closest(among: number[]) {
    let [kept, joined, best] = [-1, -1, Number.NEGATIVE_INFINITY];
    for (const a of among) {
      for (const b of open) {
        if (a !== b && (alike[a * count + b] as number) > best)
          [kept, joined, best] = [a, b, alike[a * count + b] as number];
      }
    }
    return { kept, joined, best };
  }
  while (open.length > 1) {
    // Small groups are absorbed just before the end, so that none takes the place of a real topic.
    const small = open.filter((group) => (weights[group] as number) < limits.leastSize);
    const absorbing =
      small.length > 0 && open.length - small.length <= limits.most && open.length <= 2 * limits.most;
    const { kept, joined, best } = closest(absorbing ? small : open);
    if (!absorbing && open.length <= limits.most && best <= same) break;
    const [ofKept, ofJoined] = [weights[kept] as number, weights[joined] as number];
    for (const other of open) {
      const sum =
        ofKept * (alike[kept * count + other] as number) +
        ofJoined * (alike[joined * count + other] as number);
      alike[kept * count + other] = alike[other * count + kept] = sum / (ofKept + ofJoined);
    }
    weights[kept] = ofKept + ofJoined;
    open = open.filter((group) => group !== joined);
    groups = groups.map((group) => (group === joined ? kept : group));
  }
  return renumber(groups);
}
