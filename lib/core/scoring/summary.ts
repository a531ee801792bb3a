import { z } from "zod";

export const ANSWER_STATES = ["correct", "wrong", "no_answer", "scored", "too_long", "error"] as const;

export type AnswerState = (typeof ANSWER_STATES)[number];

export const verdict = z.object({
  kind: z.enum([
    "incomplete",
    "no_answer",
    "off_labels",
    "one_answer",
    "baseline",
    "option_order",
    "cut_off",
    "spacing",
    "contaminated",
    "source_documents",
    "overlap_unchecked",
  ]),
  message: z.string(),
});

export const metricResult = z.object({
  /** Such as "acc"; "exact_match,strict-match" when the task has several filter pipelines. */
  metric: z.string(),
  /** The filter pipeline, where the task names one. */
  filter: z.string().optional(),
  value: z.number(),
  /** The 95% interval. */
  low: z.number(),
  high: z.number(),
  /** Null for a single question. */
  stderr: z.number().nullable(),
  n: z.number(),
  higherIsBetter: z.boolean(),
});

/** It has an interval where the metric is a mean. */
const slice = metricResult.pick({ n: true, value: true }).extend({
  name: z.string(),
  low: z.number().optional(),
  high: z.number().optional(),
});

const confusion = z.object({
  labels: z.array(z.string()),
  /** A row for each label as the key; in it a count for each label as the answer, then for no single label. */
  counts: z.array(z.array(z.number())),
  /** The mean, over the keys, of the share answered right. */
  balancedAccuracy: z.number(),
});

export const runSummary = z.object({
  /** Questions scored, each counted once however it was rotated. Failures are outside it. */
  n: z.number(),
  /** The scored states add up to `n`; `too_long` and `error` include failed rotations. */
  counts: z.record(z.enum(ANSWER_STATES), z.number()),
  /** The main metric first. Empty while nothing is scored. */
  metrics: z.array(metricResult),
  /** The main metric by subject, and by each tag's value: `{ tag: "course", name: "MS200" }`. */
  subjects: z.array(slice),
  tags: z.array(slice.extend({ tag: z.string() })),
  /** Null unless the questions share their labels. */
  confusion: confusion.nullable(),
  /** How many passages the questions are about; null when none is shared. */
  passages: z.number().nullable(),
  verdicts: z.array(verdict),
});

export type Verdict = z.infer<typeof verdict>;
export type Confusion = z.infer<typeof confusion>;
export type MetricResult = z.infer<typeof metricResult>;
export type RunSummary = z.infer<typeof runSummary>;

/** How one reply was scored. */
export interface Score {
  state: Exclude<AnswerState, "too_long">;
  answer: string | null;
  metrics: Record<string, number>;
  /** Why the state is `error`. */
  problem?: string;
}

export function unscorable(problem: string): Score {
  return { state: "error", answer: null, metrics: {}, problem };
}
