import { isDeepStrictEqual } from "node:util";
import type { HarnessRow } from "./harness";
import type { Sample } from "./milbench";

/** Two answers are nearly tied when the harness's own logprobs for them are no further apart than this. */
export const NEAR_TIE = 0.05;

export type Pair = { theirs: HarnessRow; ours: Sample };

/** Both sides must have asked the same rows, and some. */
export function pairRows(theirs: HarnessRow[], ours: Sample[]): Pair[] {
  const byRow = new Map(ours.map((sample) => [`${sample.task} ${sample.index}`, sample]));
  const pairs = theirs.flatMap((row) => {
    const sample = byRow.get(`${row.task} ${row.index}`);
    return sample ? { theirs: row, ours: sample } : [];
  });
  if (pairs.length > 0 && pairs.length === theirs.length && pairs.length === ours.length) return pairs;
  throw new Error(
    `The harness asked ${theirs.length} rows and MilBench ${ours.length}; ${pairs.length} are shared.`,
  );
}

export function samePrompt({ theirs, ours }: Pair): boolean {
  return (
    theirs.contexts.every((context) => context === ours.prompt) &&
    isDeepStrictEqual(theirs.continuations, ours.continuations)
  );
}

const best = (scores: number[]) => scores.indexOf(Math.max(...scores));

/**
 * How a multiple-choice row came out, under each way of picking a winner that the task reports.
 * `gap` is how far, in the harness's logprobs, MilBench's winner is from winning there.
 */
export function compareChoices({ theirs, ours }: Pair): { same: boolean; gap: number; drift: number } {
  if (ours.reply.method !== "loglikelihood")
    throw new Error(`${ours.task} was not scored by log-likelihood.`);
  const logprobs = ours.reply.choices.map((choice) => choice?.logprob ?? Number.NEGATIVE_INFINITY);
  const lengths = theirs.continuations.map((text) => [...text].length - " ".length);
  const divisors = [lengths.map(() => 1), ...("acc_norm" in theirs.metrics ? [lengths] : [])];
  const gaps = divisors.flatMap((by) => {
    const divided = (scores: number[]) => scores.map((score, place) => score / (by[place] ?? 1));
    const [scores, mine] = [divided(theirs.logprobs), best(divided(logprobs))];
    return mine === best(scores) ? [] : (Math.max(...scores) - (scores[mine] ?? 0)) * (by[mine] ?? 1);
  });
  const drifts = logprobs.map((logprob, place) => Math.abs(logprob - (theirs.logprobs[place] ?? 0)));
  return {
    same: gaps.length === 0,
    gap: Math.max(0, ...gaps),
    drift: Math.max(...drifts.filter(Number.isFinite)),
  };
}

/** The largest difference between the row's scores. The harness reports TruthfulQA's mc2 as acc. */
export function scoreDifference({ theirs, ours }: Pair): number {
  const differences = Object.entries(theirs.metrics).map(([name, value]) =>
    Math.abs(value - (ours.metrics.mc2 ?? ours.metrics[name] ?? Number.POSITIVE_INFINITY)),
  );
  return Math.max(...differences);
}
