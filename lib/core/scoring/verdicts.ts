import { type Interval, wilson } from "@/lib/core/stats/intervals";
import { figure, percent } from "@/lib/core/text/numbers";
import type { RotationResult } from "./rotation";
import { LEAST_ON_LABELS } from "./score-choice";
import type { TaskShape } from "./shape";
import type { RunSummary, Verdict } from "./summary";

export interface Evidence {
  n: number;
  counts: RunSummary["counts"];
  shape: TaskShape;
  /** How often each of the shape's labels was the answer. */
  labelCounts: number[];
  /** Of the share of right answers. */
  interval: Interval;
  offLabels: number;
  cutOff: number;
  spacingMisses: number;
  rotation: RotationResult;
}

/** With fewer answers than this, a pattern in them is too likely to be luck. */
const FEWEST_FOR_PATTERN = 20;

const outOf = (count: number, n: number) => `${figure(count)} of ${figure(n)} (${percent(count / n)})`;

function incomplete({ counts }: Evidence): string | null {
  const causes = [
    counts.error > 0 && `${figure(counts.error)} ended in an error`,
    counts.too_long > 0 && `${figure(counts.too_long)} did not fit the model's context`,
  ].filter(Boolean);
  if (causes.length === 0) return null;
  return `Incomplete: of the questions asked, ${causes.join(" and ")}. The score leaves them out and is not ranked.`;
}

function oftenNoAnswer({ counts, n }: Evidence): string | null {
  if (counts.no_answer === 0 || counts.no_answer < n * 0.1) return null;
  return `Often no valid answer: ${outOf(counts.no_answer, n)} replies gave none and count as not correct, so the score may understate what the model knows. Read them in the audit.`;
}

function offTheLabels({ offLabels, counts, n }: Evidence): string | null {
  const answered = n - counts.no_answer;
  if (offLabels === 0 || offLabels < answered / 2) return null;
  return `Little probability on the labels: in ${outOf(offLabels, answered)} answers, all the labels together had under ${LEAST_ON_LABELS * 100}% of it. The model was about to write something else: try examples, chat mode or the generate method.`;
}

function oneAnswer({ labelCounts, shape }: Evidence): string | null {
  const answered = labelCounts.reduce((sum, count) => sum + count, 0);
  if (answered < FEWEST_FOR_PATTERN) return null;
  const most = Math.max(...labelCounts);
  const place = labelCounts.indexOf(most);
  const keyShare = shape.keyShares[place] ?? 0;
  if (most < answered * 0.8 || wilson(most, answered).low < keyShare + 0.05) return null;
  return `Nearly always one answer: ${outOf(most, answered)} answers were "${shape.labels?.[place]?.trim()}", which is right for ${percent(keyShare)} of the task's questions.`;
}

function noBetterThanBaseline({ counts, n, shape, interval: { low, high } }: Evidence): string | null {
  const { chance, majority } = shape;
  if (chance === null || n < FEWEST_FOR_PATTERN || counts.scored > 0 || counts.correct === n) return null;
  const byMajority = majority !== null && majority.share > chance;
  const baseline = byMajority ? majority.share : chance;
  // A wide interval that merely touches the baseline shows too few questions, not a poor model.
  const rulesOutRealGain = high <= baseline + (1 - baseline) / 4;
  if (low > baseline || (counts.correct / n > baseline && !rulesOutRealGain)) return null;
  const strategy = byMajority ? `always answering "${majority.label.trim()}"` : "guessing";
  return `No better than the baseline: ${percent(counts.correct / n)} right (95% interval ${percent(low)} to ${percent(high)}), where ${strategy} gets ${percent(baseline)}.`;
}

function orderSensitive({ rotation: { n, unsteady } }: Evidence): string | null {
  if (wilson(unsteady, n).low < 0.2 || n < 10) return null;
  return `Sensitive to option order: ${outOf(unsteady, n)} questions were right in some orders and not in others.`;
}

function cutOffReplies({ cutOff, n }: Evidence): string | null {
  if (cutOff === 0 || cutOff < n * 0.05) return null;
  return `Replies cut off: ${outOf(cutOff, n)} reached the token limit before a right answer. Raise max_gen_toks in the task's generation_kwargs.`;
}

function spacingOnly({ spacingMisses, n }: Evidence): string | null {
  if (spacingMisses === 0) return null;
  return `Wrong only by spacing: ${outOf(spacingMisses, n)} answers differ from the key by whitespace at their ends, which exact_match counts. Add the filter remove_whitespace to the task.`;
}

const CHECKS: [Verdict["kind"], (evidence: Evidence) => string | null][] = [
  ["incomplete", incomplete],
  ["no_answer", oftenNoAnswer],
  ["off_labels", offTheLabels],
  ["one_answer", oneAnswer],
  ["baseline", noBetterThanBaseline],
  ["option_order", orderSensitive],
  ["cut_off", cutOffReplies],
  ["spacing", spacingOnly],
];

/** What a reader must know before trusting a score. Empty when nothing is amiss. */
export function findVerdicts(evidence: Evidence): Verdict[] {
  return CHECKS.flatMap(([kind, check]) => {
    const message = check(evidence);
    return message ? [{ kind, message }] : [];
  });
}
