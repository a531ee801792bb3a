import { z } from "zod";
import { AREAS } from "@/lib/core/harness/definition";
import { oneLine } from "@/lib/core/input-rules";
import { PAIRED_TESTS } from "@/lib/core/stats/paired";
import { auditedAnswer } from "@/lib/features/answers/schemas";
import { runBrief } from "@/lib/features/evaluations/schemas";

export const runReference = oneLine(400, "Name a run, an evaluation or a model.").describe(
  "An evaluation's id, ID:MODEL if it has several models, a run's number, or a model's name or id",
);

/** The second score less the first. */
const change = z.object({
  difference: z.number(),
  /** Its 95% interval. */
  low: z.number(),
  high: z.number(),
  p: z.number(),
  /** After Holm's correction for the other tests made with it. */
  adjustedP: z.number(),
  test: z.enum(PAIRED_TESTS),
  change: z.enum(["better", "worse", "unclear"]),
  n: z.number(),
  firstValue: z.number(),
  secondValue: z.number(),
  /** Questions that only the second got right, and only the first; null unless the metric is right or wrong. */
  gained: z.number().nullable(),
  lost: z.number().nullable(),
});
export type Change = z.infer<typeof change>;

const taskChange = change.extend({
  task: z.string(),
  area: z.enum(AREAS).nullable(),
  metric: z.string(),
  first: runBrief,
  second: runBrief,
  subjects: z.array(change.extend({ subject: z.string() })),
});
export type TaskChange = z.infer<typeof taskChange>;

const averageChange = change.extend({ area: z.enum(["overall", ...AREAS]), tasks: z.array(z.string()) });
export type AverageChange = z.infer<typeof averageChange>;

const leftOut = z.object({ task: z.string(), reason: z.string(), inFirst: z.boolean() });
export type LeftOut = z.infer<typeof leftOut>;

export const comparison = z.object({
  first: z.string(),
  second: z.string(),
  headline: z.string(),
  /** Whether the second is significantly worse in a task or an average. */
  regression: z.boolean(),
  results: z.array(taskChange),
  averages: z.array(averageChange),
  /** Tasks that are not like for like, or that one side lacks. */
  notCompared: z.array(leftOut),
});
export type Comparison = z.infer<typeof comparison>;

export const DIRECTIONS = ["lost", "gained"] as const;

export const answerPair = z.object({ first: auditedAnswer, second: auditedAnswer });
