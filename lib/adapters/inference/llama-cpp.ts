import { z } from "zod";
import type { ContinuationScore } from "@/lib/core/inference/model";
import { missingLogprobs, type SplitTokens, sumLogprobs, tokenSplitter } from "./continuation";
import type { Dialect, Target } from "./dialect";
import { completeOpenAi, templateFields, textReply } from "./openai-routes";
import { tokenizerRoute } from "./tokenizer-route";

const templateReply = z.object({ prompt: z.string() });
const scoreReply = z.object({ logprobs: z.array(z.number().nullable()), greedy: z.array(z.boolean()) });

/**
 * llama.cpp reports nothing for a sampled token that is part of a character. Its logprobs ignore
 * any bias, so forcing a plain letter instead brings back the same candidates.
 */
const FORCE_WHOLE_CHARACTER = { logit_bias: [["A", 100]] };
/** Lists of candidates in which to look for such a token; the last is any whole vocabulary. */
const SEARCH_DEPTHS = [200, 5_000, 1_000_000];

/** llama-server, and the built-in runner, which adds a route that scores given tokens in one pass. */
export function llamaCppDialect(target: Target): Dialect {
  const { connection, model, family } = target;
  const tokenize = tokenizerRoute(target, (content, add_special) => ({ content, add_special }));
  const split = tokenSplitter((text) => tokenize(text, true));

  return {
    complete: (prompt, ask) => completeOpenAi(target, prompt, ask),
    recoverTop: async (prompt, ask) => (await completeOpenAi(target, prompt, ask, FORCE_WHOLE_CHARACTER)).top,
    tokenize,

    async applyTemplate(messages) {
      const body = { model, messages, ...templateFields(target, messages, true) };
      return (await connection.post("/apply-template", body, templateReply)).prompt;
    },

    async score({ context, continuation }) {
      const tokens = await split(context, continuation);
      if (!tokens) throw missingLogprobs();
      return family === "built-in" ? scoreInOnePass(target, tokens) : scoreByForcing(target, tokens);
    },
  };
}

async function scoreInOnePass({ connection }: Target, { tokens, from }: SplitTokens) {
  const { logprobs, greedy } = await connection.post("/score", { prompt: tokens, from }, scoreReply);
  return sumLogprobs(logprobs, tokens.length - from, greedy.every(Boolean));
}

async function scoreByForcing(target: Target, { tokens, from }: SplitTokens): Promise<ContinuationScore> {
  const logprobs = [];
  let greedy = true;
  // In turn, so that each request finds the one before it in its slot's cache.
  for (let place = from; place < tokens.length; place++) {
    const id = tokens[place] as number;
    const { logprob, best } = await forcedToken(target, tokens.slice(0, place), id);
    logprobs.push(logprob);
    greedy &&= best === id;
  }
  return sumLogprobs(logprobs, tokens.length - from, greedy);
}

async function forcedToken({ connection, model }: Target, prompt: number[], id: number) {
  const nextPosition = async (logprobs: number, bias: object) => {
    const body = { model, prompt, max_tokens: 1, temperature: 0, logprobs, ...bias };
    const { choices } = await connection.post("/v1/completions", body, textReply);
    return choices[0].logprobs?.content?.[0];
  };

  const forced = await nextPosition(1, { logit_bias: [[id, 100]] });
  if (forced?.id === id) return { logprob: forced.logprob, best: forced.top_logprobs?.[0]?.id };
  for (const depth of SEARCH_DEPTHS) {
    const candidates = (await nextPosition(depth, FORCE_WHOLE_CHARACTER))?.top_logprobs ?? [];
    const found = candidates.find((candidate) => candidate.id === id);
    if (found) return { logprob: found.logprob, best: candidates[0]?.id };
    if (candidates.length < depth) break;
  }
  throw missingLogprobs();
}
