import { ModelFailure } from "@/lib/core/inference/failure";
import type { ContinuationScore } from "@/lib/core/inference/model";

const REMEMBERED = 256;

/** A question's choices share one context, so what is asked about it is asked once. */
export function rememberRecent<T>(load: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const recent = new Map<string, Promise<T>>();
  return (key) => {
    let result = recent.get(key);
    if (!result) {
      result = load(key);
      recent.set(key, result);
      result.catch(() => recent.delete(key));
      if (recent.size > REMEMBERED) recent.delete(recent.keys().next().value as string);
    }
    return result;
  };
}

export interface SplitTokens {
  tokens: number[];
  /** Where the continuation begins. */
  from: number;
}

/**
 * lm-evaluation-harness's rule: the context's own tokens, then those of the joined text that lie
 * past their count. Null if the server turns out to have no tokenizer.
 */
export function tokenSplitter(tokenize: (text: string) => Promise<number[] | null>) {
  const tokenizeContext = rememberRecent(tokenize);
  return async (context: string, continuation: string): Promise<SplitTokens | null> => {
    const [head, joined] = await Promise.all([tokenizeContext(context), tokenize(context + continuation)]);
    if (!head || !joined) return null;
    checkSplit(head.length, joined.length);
    return { tokens: head.concat(joined.slice(head.length)), from: head.length };
  };
}

/** An empty continuation would sum to zero, and so beat every real one. */
export function checkSplit(from: number, total: number): void {
  if (from < 1) {
    throw new ModelFailure(
      "rejected",
      "This model cannot score text that has no prompt before it. Give the task a prompt.",
    );
  }
  if (total <= from) {
    throw new ModelFailure(
      "rejected",
      "A choice adds no token to its prompt, so it has no likelihood. Check that it is not empty, and that the task's target_delimiter sets it apart.",
    );
  }
}

export function missingLogprobs(): ModelFailure {
  return new ModelFailure(
    "faulty",
    "The server did not return a log probability for each token of the prompt. Probe the model again, or use another method.",
  );
}

export function sumLogprobs(
  logprobs: (number | null | undefined)[],
  expected: number,
  greedy: boolean | null,
): ContinuationScore {
  const known = logprobs.filter((logprob) => typeof logprob === "number");
  if (known.length !== expected || logprobs.length !== expected) throw missingLogprobs();
  return { logprob: known.reduce((sum, logprob) => sum + logprob, 0), greedy };
}

/** Whether each token was the most probable at its place; null if some place lists no candidate. */
export function allGreedy(logprobs: (number | null)[], rivals: (number | null)[][]): boolean | null {
  if (rivals.length !== logprobs.length || rivals.some((list) => list.length === 0)) return null;
  return logprobs.every((own, place) =>
    rivals[place]?.every((rival) => (rival ?? -Infinity) <= (own ?? -Infinity)),
  );
}
