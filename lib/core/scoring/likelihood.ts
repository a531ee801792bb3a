import type { TopToken } from "@/lib/core/inference/model";
import type { LikelihoodReply } from "./reply";

type ChoiceScores = LikelihoodReply["choices"];

/** What each accuracy divides a choice's log-likelihood by. */
export const CHOICE_LENGTHS: Record<string, (choice: string) => number> = {
  acc: () => 1,
  acc_norm: (choice) => [...choice].length,
  acc_bytes: (choice) => Buffer.byteLength(choice),
};

/** The place of the most likely choice under an accuracy's weighting; the first on a tie, -1 if none is known. */
export function likeliest(choices: string[], scores: ChoiceScores, metric: string): number {
  const lengthOf = CHOICE_LENGTHS[metric] ?? (() => 1);
  let best = -1;
  let bestValue = -Infinity;
  for (const [place, score] of scores.entries()) {
    if (!score) continue;
    const length = lengthOf(choices[place] ?? "");
    const value = length === 0 ? -Infinity : score.logprob / length;
    if (best < 0 || value > bestValue) [best, bestValue] = [place, value];
  }
  return best;
}

/**
 * The choices' scores, read from the first token's best candidates, or null if those leave any
 * accuracy's winner in doubt. An unlisted choice is no likelier than its own first token, which is
 * either a listed token that it starts with or one below the whole list.
 */
export function settleFromTop(choices: string[], spellings: string[], top: TopToken[]): ChoiceScores | null {
  const matches = spellings.map((spelling) => top.filter(({ token }) => token === spelling));
  if (matches.some((tokens) => tokens.length > 1)) return null;
  const scores = matches.map(([match]) =>
    match ? { logprob: match.logprob, greedy: match === top[0] } : null,
  );

  const ceilings = spellings.map((spelling, place) => {
    // A server that drops a token's leading space may have listed this very choice.
    const start = top.find(
      ({ token }) => token !== "" && (spelling.startsWith(token) || spelling.trim() === token),
    );
    return scores[place] ?? { logprob: (start ?? top.at(-1))?.logprob ?? 0, greedy: false };
  });
  const settled = Object.keys(CHOICE_LENGTHS).every(
    (metric) => likeliest(choices, scores, metric) === likeliest(choices, ceilings, metric),
  );
  return settled ? scores : null;
}

/** Each choice's share of the probability that falls on any of them; null unless all are known. */
export function choiceShares(scores: ChoiceScores): number[] | null {
  const logprobs = scores.flatMap((score) => (score ? score.logprob : []));
  if (logprobs.length < scores.length) return null;
  const best = Math.max(...logprobs);
  const weights = logprobs.map((logprob) => Math.exp(logprob - best));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
