import type { Interval } from "./intervals";
import { Moments } from "./moments";
import { drawBinomial, seededRandom } from "./random";

const SEED = 1234;
const RESAMPLES = 4000;

export type Spread = Interval & { stderr: number };

function bootstrap(resample: (random: () => number) => number): Spread {
  const random = seededRandom(SEED);
  const results = Float64Array.from({ length: RESAMPLES }, () => resample(random)).sort();
  const moments = new Moments();
  for (const result of results) moments.add(result);
  const tail = RESAMPLES * 0.025;
  return {
    stderr: (moments.stderr ?? 0) * Math.sqrt(RESAMPLES),
    low: results[tail] ?? 0,
    high: results[RESAMPLES - 1 - tail] ?? 0,
  };
}

/** Resamples rows that fall into a few cells by drawing the cells' counts, so rows cost nothing. */
export function bootstrapCounts(counts: number[], statistic: (counts: number[]) => number): Spread {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return bootstrap((random) => {
    let draws = total;
    let rows = total;
    return statistic(
      counts.map((count) => {
        const drawn = drawBinomial(random, draws, count / rows);
        draws -= drawn;
        rows -= count;
        return drawn;
      }),
    );
  });
}

/** The spread of a function of the values' mean. */
export function bootstrapMean(values: number[], transform: (mean: number) => number): Spread {
  return bootstrap((random) => {
    let sum = 0;
    for (let drawn = 0; drawn < values.length; drawn++) sum += values[(random() * values.length) | 0] ?? 0;
    return transform(sum / values.length);
  });
}
