import { bootstrapCounts, bootstrapMean } from "@/lib/core/stats/bootstrap";
import { ClusterSums } from "@/lib/core/stats/clusters";
import { binaryF1, type Cell, matthews } from "@/lib/core/stats/confusion";
import { type Interval, wilson } from "@/lib/core/stats/intervals";
import { Moments } from "@/lib/core/stats/moments";
import { ANSWER_PLACE, KEY_PLACE, type PlannedMetric } from "./metrics";

/** Gathers one metric over rows. A row that lacks the metric is left out of it. */
export interface Aggregate {
  /** Rows with the same `passage` are not independent, which widens the interval of a mean. */
  add(metrics: Record<string, number>, passage?: number): void;
  size(): number;
  value(): number;
  /** Apart from `value`, because it may resample. */
  spread(): Interval & { stderr: number | null };
}

type Measured = Pick<PlannedMetric, "key" | "aggregation" | "most">;

function meanAggregate({ key, aggregation, most }: Measured): Aggregate {
  const moments = new Moments();
  const passages = new ClusterSums();
  return {
    add(metrics, passage) {
      const value = metrics[key];
      if (value === undefined) return;
      moments.add(value);
      if (passage !== undefined) passages.add(passage, value);
    },
    size: () => moments.n,
    value: () => moments.mean,
    spread() {
      const share = passages.effectiveShare(moments);
      const interval =
        aggregation === "proportion"
          ? wilson(moments.sum * share, moments.n * share)
          : moments.interval(0, most, share);
      return { ...interval, stderr: moments.stderr };
    },
  };
}

/** Past this many rows the mean is normal enough for the delta method, and the values are let go. */
const MOST_RESAMPLED_ROWS = 10_000;

/** The cap keeps the result and its square finite, as JSON needs. */
export const perplexityOf = (meanLogprob: number) => Math.exp(Math.min(-meanLogprob, 300));

/** A row's value is its log-likelihood. */
function perplexityAggregate({ key }: Measured): Aggregate {
  const moments = new Moments();
  const values: number[] = [];
  return {
    add(metrics) {
      const value = metrics[key];
      if (value === undefined) return;
      moments.add(value);
      if (moments.n <= MOST_RESAMPLED_ROWS) values.push(value);
    },
    size: () => moments.n,
    value: () => perplexityOf(moments.mean),
    spread() {
      const { low, high } = moments.interval(-Infinity, 0);
      const interval = { low: perplexityOf(high), high: perplexityOf(low) };
      if (moments.stderr === null) return { ...interval, stderr: null };
      if (moments.n > values.length)
        return { ...interval, stderr: perplexityOf(moments.mean) * moments.stderr };
      return { ...interval, stderr: bootstrapMean(values, perplexityOf).stderr };
    },
  };
}

function confusionAggregate(statistic: (cells: Cell[]) => number, least: number): Aggregate {
  const cells = new Map<string, Cell>();
  let n = 0;
  return {
    add({ [KEY_PLACE]: actual, [ANSWER_PLACE]: predicted }) {
      if (actual === undefined || predicted === undefined) return;
      const name = `${actual} ${predicted}`;
      const cell = cells.get(name) ?? { actual, predicted, count: 0 };
      cells.set(name, cell);
      cell.count++;
      n++;
    },
    size: () => n,
    value: () => statistic([...cells.values()]),
    spread() {
      if (n < 2) return { low: least, high: 1, stderr: null };
      const seen = [...cells.values()];
      return bootstrapCounts(
        seen.map(({ count }) => count),
        (counts) => statistic(seen.map((cell, place) => ({ ...cell, count: counts[place] ?? 0 }))),
      );
    },
  };
}

export function createAggregate(metric: Measured): Aggregate {
  switch (metric.aggregation) {
    case "f1":
      return confusionAggregate(binaryF1, 0);
    case "matthews_corrcoef":
      return confusionAggregate(matthews, -1);
    case "perplexity":
      return perplexityAggregate(metric);
    default:
      return meanAggregate(metric);
  }
}
