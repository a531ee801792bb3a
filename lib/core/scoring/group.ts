import { sum } from "@/lib/core/collections";
import { meanOf } from "@/lib/core/stats/intervals";
import type { MetricResult } from "./summary";

/** One entry of a group's `aggregate_metric_list`. */
export interface GroupSettings {
  metric: string;
  /** True unless the file says otherwise. */
  weightBySize?: boolean;
  /** The filter pipelines to average; every one found, if left out. */
  filters?: string[] | null;
}

/** lm-evaluation-harness's pooled standard error, which it reports whatever the weighting. */
function pooledStderr(results: MetricResult[]): number | null {
  if (results.some(({ stderr }) => stderr === null)) return null;
  const total = sum(results.map(({ n }) => n));
  const squares = sum(results.map(({ n, stderr }) => (n - 1) * n * (stderr ?? 0) ** 2));
  return Math.sqrt(squares / ((total - results.length) * total));
}

function average(results: MetricResult[], weightBySize: boolean) {
  const n = sum(results.map((result) => result.n));
  const weights = weightBySize ? results.map((result) => result.n / n) : undefined;
  // The pooled error is too small for an unweighted mean, so the interval does not come from it.
  return { ...meanOf(results, weights), stderr: pooledStderr(results), n };
}

/** A group's score for one metric, once for each pipeline. Leaves that lack the metric are skipped. */
export function averageGroup(leaves: { metrics: MetricResult[] }[], settings: GroupSettings): MetricResult[] {
  const results = leaves
    .flatMap(({ metrics }) => metrics)
    .filter(({ metric }) => metric.split(",")[0] === settings.metric);
  const pipelineOf = ({ filter }: MetricResult) => filter ?? "none";
  const pipelines = settings.filters ?? [...new Set(results.map(pipelineOf))];
  return pipelines.flatMap((pipeline) => {
    const members = results.filter((result) => pipelineOf(result) === pipeline);
    if (!members[0]) return [];
    const metric = pipelines.length > 1 ? `${settings.metric},${pipeline}` : settings.metric;
    return { ...members[0], metric, ...average(members, settings.weightBySize ?? true) };
  });
}
