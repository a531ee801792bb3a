import { cosine, countOf, type Rows, rowOf } from "./vectors";

export type Point = [x: number, y: number];

const ROUNDS = 200;

function spread(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => (most - least > 1e-6 ? (value - least) / (most - least) : 0.5));
}

/** Places directions in the unit square so that those alike are near, by stress majorization (SMACOF). */
export function mapOf(directions: Rows): Point[] {
  const places = Array.from({ length: countOf(directions) }, (_, place) => place);
  const wanted = places.map((a) => places.map((b) => 1 - cosine(rowOf(directions, a), rowOf(directions, b))));
  let points = places.map((place): Point => [Math.cos(place), Math.sin(place)]);
  for (let round = 0; round < ROUNDS; round++) {
    points = points.map(([x, y], a, all) => {
      const moved: Point = [0, 0];
      for (const [b, [otherX, otherY]] of all.entries()) {
        const apart = Math.hypot(x - otherX, y - otherY);
        const pull = apart && (wanted[a]?.[b] as number) / apart / all.length;
        moved[0] += pull * (x - otherX);
        moved[1] += pull * (y - otherY);
      }
      return moved;
    });
  }
  const ys = spread(points.map(([, y]) => y));
  return spread(points.map(([x]) => x)).map((x, place) => [x, ys[place] as number]);
}
