import { z } from "zod";
import type { ChatMessage, ContinuationScore, Prompt } from "@/lib/core/inference/model";
import { missingLogprobs, type SplitTokens, sumLogprobs, tokenSplitter } from "./continuation";
import { type Ask, type Dialect, isPrefilled, type Target } from "./dialect";
import { completeOpenAi, templateFields, textReply } from "./openai-routes";
import { ReplyFailure } from "./reply-failure";
import { tokenizerRoute } from "./tokenizer-route";

const templateReply = z.object({ prompt: z.string() });
const scoreReply = z.object({ logprobs: z.array(z.number().nullable()), greedy: z.array(z.boolean()) });

/**
 * When the sampled token is the start of a character llama.cpp reports no logprobs, and when it is a
 * later part it fails. Its logprobs ignore any bias, so forcing a letter brings back the same candidates.
 */
const FORCE_WHOLE_CHARACTER = { logit_bias: [["A", 100]] };
/** Lists of candidates in which to look for such a token; the last is any whole vocabulary. */
const SEARCH_DEPTHS = [200, 5_000, 1_000_000];

/** llama-server, and the built-in runner, which adds a route that scores given tokens in one pass. */
export function llamaCppDialect(target: Target): Dialect {
  const { connection, model, family } = target;
  const tokenize = tokenizerRoute(target, (content, add_special) => ({ content, add_special }));
  const split = tokenSplitter((text) => tokenize(text, true));

  async function applyTemplate(messages: ChatMessage[]) {
    const body = { model, messages, ...templateFields(target, messages, true) };
    return (await connection.post("/apply-template", body, templateReply)).prompt;
  }

  // The chat route repeats a prefill in its reply, in some builds and not in others.
  const complete = async (prompt: Prompt, ask: Ask, extra?: object) =>
    completeOpenAi(
      target,
      typeof prompt !== "string" && isPrefilled(prompt) ? await applyTemplate(prompt) : prompt,
      ask,
      extra,
    );

  return {
    complete,
    tokenize,
    applyTemplate,

    async topTokens(prompt, ask) {
      const reply = await complete(prompt, ask).catch(nullIfBrokenCharacter);
      return reply?.top.length ? reply.top : (await complete(prompt, ask, FORCE_WHOLE_CHARACTER)).top;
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

  const forced = await nextPosition(1, { logit_bias: [[id, 100]] }).catch(nullIfBrokenCharacter);
  if (forced?.id === id) return { logprob: forced.logprob, best: forced.top_logprobs?.[0]?.id };
  for (const depth of SEARCH_DEPTHS) {
    const candidates = (await nextPosition(depth, FORCE_WHOLE_CHARACTER))?.top_logprobs ?? [];
    const found = candidates.find((candidate) => candidate.id === id);
    if (found) return { logprob: found.logprob, best: candidates[0]?.id };
    if (candidates.length < depth) break;
  }
  throw missingLogprobs();
}

function nullIfBrokenCharacter(error: unknown): null {
  if (error instanceof ReplyFailure && error.mentions.includes("failed to parse input")) return null;
  throw error;
}
