import { METRIC_KINDS } from "./metrics";
import type { Verdict } from "./summary";

const METRIC_NAMES: Record<string, string> = {
  acc: "Accuracy",
  acc_norm: "Accuracy, by length",
  acc_bytes: "Accuracy, by bytes",
  exact_match: "Exact match",
  numeric_match: "Numeric match",
  token_f1: "Token F1",
  f1: "F1",
  mcc: "Matthews correlation",
  mc2: "Probability on true answers",
  brier_score: "Brier score",
  perplexity: "Perplexity",
  judge: "Judged right",
};

export function metricLabel(metric: string): string {
  const [name = "", ...filter] = metric.split(",");
  return `${METRIC_NAMES[name] ?? name}${filter.length ? ` (${filter.join(",")})` : ""}`;
}

/** Whether a metric runs from 0 to 1, and so reads as a percentage. */
export function isShare(metric: string): boolean {
  const [name = ""] = metric.split(",");
  const kind = Object.values(METRIC_KINDS)
    .find((kinds) => kinds.has(name))
    ?.get(name);
  return kind !== undefined && !kind.most && ["proportion", "mean", "f1"].includes(kind.aggregation);
}

export function formatScore(metric: string, value: number): string {
  if (isShare(metric)) return `${(value * 100).toFixed(1)}%`;
  return value.toLocaleString("en-US", {
    maximumSignificantDigits: 3,
    notation: value >= 1e6 ? "scientific" : "standard",
  });
}

/** A signed difference of two scores, such as "+1.2" for percentage points. */
export function formatDifference(metric: string, value: number): string {
  const size = formatScore(metric, Math.abs(value)).replace("%", "");
  return Number.parseFloat(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export function formatP(p: number): string {
  return p < 0.001 ? "<0.001" : p.toFixed(3);
}

/** Whether a metric can be averaged with other tasks' and ranked on. */
export function isAveraged({ metric, higherIsBetter }: { metric: string; higherIsBetter: boolean }): boolean {
  return higherIsBetter && isShare(metric);
}

/** Each verdict without its evidence, which can quote a task's labels and keys. */
export const VERDICT_WORDING: Record<Verdict["kind"], { label: string; meaning: string }> = {
  incomplete: { label: "Incomplete", meaning: "Some questions got no reply, so the score is not ranked." },
  no_answer: {
    label: "Often no answer",
    meaning: "Many replies gave no valid answer, so the score may understate what the model knows.",
  },
  off_labels: {
    label: "Off the labels",
    meaning:
      "The model put little probability on the answer labels, so it may not have understood the format.",
  },
  one_answer: { label: "One answer", meaning: "The model gave nearly always the same answer." },
  baseline: {
    label: "At baseline",
    meaning: "The score is no better than guessing, or than always giving the commonest answer.",
  },
  option_order: { label: "Order-sensitive", meaning: "Many answers changed with the order of the options." },
  cut_off: { label: "Cut off", meaning: "Many replies reached the token limit before they gave an answer." },
  spacing: { label: "Spacing", meaning: "Some answers were marked wrong only for the spaces around them." },
  contaminated: {
    label: "Contaminated",
    meaning:
      "The model, or one that it descends from, was trained on questions of the task, so the score may show only memory.",
  },
  source_documents: {
    label: "Trained on sources",
    meaning:
      "The model, or one that it descends from, was trained on documents that the task was made from, so the score says little about other documents.",
  },
  overlap_unchecked: {
    label: "Not checked yet",
    meaning: "The model's training data has not been compared with the task's questions yet.",
  },
};

const TRAINING_MARKS = ["contaminated", "source_documents", "overlap_unchecked"] as const;

/** The marks that training left on some scores, which an average of them carries too. */
export function marksAmong(verdicts: Verdict[]): Verdict[] {
  const found = TRAINING_MARKS.filter((kind) => verdicts.some((verdict) => verdict.kind === kind));
  return found.map((kind) => ({ kind, message: VERDICT_WORDING[kind].meaning }));
}
