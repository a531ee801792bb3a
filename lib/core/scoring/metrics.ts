import type { OutputType, ScoringRules } from "@/lib/core/harness/definition";
import type { Method } from "./methods";

/** How rows become a score. A `proportion` is a mean of values that are each 0 or 1. */
export type Aggregation = "proportion" | "mean" | "f1" | "matthews_corrcoef" | "perplexity";

interface MetricKind {
  aggregation: Aggregation;
  lowerIsBetter?: true;
  /** The largest value of a row, where it is not 1. */
  most?: number;
  needsLikelihood?: true;
  options?: string[];
}

const TEXT_OPTIONS = ["regexes_to_ignore", "ignore_case", "ignore_punctuation", "ignore_numbers"];

export const METRIC_KINDS: Record<OutputType, Map<string, MetricKind>> = {
  multiple_choice: new Map<string, MetricKind>([
    ["acc", { aggregation: "proportion" }],
    ["acc_norm", { aggregation: "proportion", needsLikelihood: true }],
    ["acc_bytes", { aggregation: "proportion", needsLikelihood: true }],
    ["exact_match", { aggregation: "proportion", needsLikelihood: true }],
    ["f1", { aggregation: "f1" }],
    ["mcc", { aggregation: "matthews_corrcoef" }],
    ["mc2", { aggregation: "mean", needsLikelihood: true }],
    ["brier_score", { aggregation: "mean", needsLikelihood: true, lowerIsBetter: true, most: 2 }],
  ]),
  generate_until: new Map<string, MetricKind>([
    ["exact_match", { aggregation: "proportion", options: TEXT_OPTIONS }],
    ["numeric_match", { aggregation: "proportion", options: ["tolerance"] }],
    ["token_f1", { aggregation: "mean" }],
    ["judge", { aggregation: "proportion", options: ["rubric"] }],
  ]),
  loglikelihood: new Map<string, MetricKind>([
    ["perplexity", { aggregation: "perplexity", lowerIsBetter: true }],
    ["acc", { aggregation: "proportion" }],
  ]),
  loglikelihood_rolling: new Map(),
};

const DEFAULT_METRICS: Record<OutputType, string[]> = {
  multiple_choice: ["acc", "acc_norm"],
  generate_until: ["exact_match"],
  loglikelihood: ["perplexity", "acc"],
  loglikelihood_rolling: [],
};

/** Metrics that weigh every choice: accuracy is no stand-in for them. */
export const WHOLE_DISTRIBUTION_METRICS = ["mc2", "brier_score"];

/** Row values that are not metrics themselves, but from which a metric or a verdict is made. */
export const KEY_PLACE = "key_place";
export const ANSWER_PLACE = "answer_place";
export const CUT_OFF = "cut_off";
export const OFF_LABELS = "off_labels";
export const SPACING_MISS = "spacing_miss";

export interface PlannedMetric {
  /** Its name in a row's metrics and in the summary. */
  key: string;
  name: string;
  filter: string | undefined;
  options: Record<string, unknown>;
  aggregation: Aggregation;
  higherIsBetter: boolean;
  most: number;
}

/** The metrics that the file lists and only log-likelihoods can give. */
export function likelihoodMetrics({ outputType, metrics }: ScoringRules): string[] {
  return metrics
    .map(({ name }) => name)
    .filter((name) => METRIC_KINDS[outputType].get(name)?.needsLikelihood);
}

/** The metrics that a method reports for a task, the main one first. */
export function planMetrics(rules: ScoringRules, method: Method): PlannedMetric[] {
  const kinds = METRIC_KINDS[rules.outputType];
  const listed = rules.metrics.length
    ? rules.metrics
    : DEFAULT_METRICS[rules.outputType].map((name) => ({ name, options: {} }));
  const possible = listed.filter(
    ({ name }) => method === "loglikelihood" || !kinds.get(name)?.needsLikelihood,
  );
  const steps = possible.length ? possible : [{ name: "acc", options: {} }];
  const filtered = rules.outputType === "generate_until" && rules.filters.length > 0;
  const filters = filtered ? rules.filters.map(({ name }) => name) : [undefined];

  return filters.flatMap((filter, place) =>
    steps.flatMap(({ name, options }: { name: string; options: Record<string, unknown> }) => {
      const kind = kinds.get(name);
      // The judge reads the whole reply, so it has one verdict however many pipelines there are.
      if (!kind || (name === "judge" && place > 0)) return [];
      return {
        key: filters.length > 1 && name !== "judge" ? `${name},${filter}` : name,
        name,
        filter,
        options,
        aggregation: kind.aggregation,
        higherIsBetter:
          typeof options.higher_is_better === "boolean" ? options.higher_is_better : !kind.lowerIsBetter,
        most: kind.most ?? 1,
      };
    }),
  );
}
