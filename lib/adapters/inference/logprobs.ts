import { z } from "zod";
import type { TopToken } from "@/lib/core/inference/model";

/** OpenAI and vLLM write "impossible" as -9999, llama.cpp as the lowest float or null. */
const IMPOSSIBLE = -9999;

const logprob = z.number().nullable();
const candidate = z.object({
  token: z.string().default(""),
  logprob: logprob.default(0),
  id: z.number().optional(),
});

/** One position as chat routes, llama.cpp and Ollama give it. Go leaves out an empty token and a zero. */
export const listedPosition = candidate.extend({ top_logprobs: z.array(candidate).nullish() });

/** Either shape: a list of positions in `content`, or the legacy parallel arrays. */
export const choiceLogprobs = z.object({
  content: z.array(listedPosition).nullish(),
  tokens: z.array(z.string()).nullish(),
  token_logprobs: z.array(logprob).nullish(),
  top_logprobs: z.array(z.union([z.record(z.string(), logprob), z.array(candidate)]).nullable()).nullish(),
});

type ChoiceLogprobs = z.infer<typeof choiceLogprobs>;
type Candidate = { token: string; logprob: number | null };

export function legacyCandidates(logprobs: ChoiceLogprobs, position: number): Candidate[] {
  const top = logprobs.top_logprobs?.[position] ?? [];
  return Array.isArray(top) ? top : Object.entries(top).map(([token, logprob]) => ({ token, logprob }));
}

export function firstTokenCandidates(logprobs: ChoiceLogprobs | null | undefined): TopToken[] {
  if (!logprobs) return [];
  if (logprobs.content?.length) return ranked(logprobs.content[0]?.top_logprobs ?? []);
  const candidates = legacyCandidates(logprobs, 0);
  const [token, logprob] = [logprobs.tokens?.[0], logprobs.token_logprobs?.[0]];
  // Tokens that are spelt alike share one key, and the worse can overwrite the one that was chosen.
  const namesake = candidates.find((other) => other.token === token);
  if (token !== undefined && typeof logprob === "number" && (namesake?.logprob ?? logprob) < logprob - 1e-3) {
    candidates.push({ token, logprob });
  }
  return ranked(candidates);
}

/** The possible candidates, best first, with tokenizers' marks for space and newline spelt out. */
export function ranked(candidates: Candidate[]): TopToken[] {
  const possible: TopToken[] = [];
  for (const { token, logprob } of candidates) {
    if (logprob === null || logprob <= IMPOSSIBLE) continue;
    possible.push({ token: token.replace(/[Ġ▁]/g, " ").replaceAll("Ċ", "\n"), logprob });
  }
  return possible.sort((a, b) => b.logprob - a.logprob);
}
