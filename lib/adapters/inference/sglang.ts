import { z } from "zod";
import { allGreedy, missingLogprobs, type SplitTokens, sumLogprobs, tokenSplitter } from "./continuation";
import type { Dialect, Target } from "./dialect";
import { textEchoScorer } from "./echo";
import { completeOpenAi, completeOpenAiList } from "./openai-routes";
import { tokenizerRoute } from "./tokenizer-route";

const logprobAndId = z.tuple([z.number().nullable(), z.number()], z.unknown());
const nativeReply = z.object({
  meta_info: z.object({
    input_token_logprobs: z.array(logprobAndId),
    input_top_logprobs: z.array(z.array(logprobAndId).nullable()).nullish(),
  }),
});

export function sglangDialect(target: Target): Dialect {
  const tokenize = tokenizerRoute(target, (prompt, add_special_tokens) => ({ prompt, add_special_tokens }));
  const split = tokenSplitter((text) => tokenize(text, true));
  const scoreText = textEchoScorer(target);

  return {
    complete: (prompt, ask) => completeOpenAi(target, prompt, ask),
    completeList: (prompts, ask) => completeOpenAiList(target, prompts, ask),
    tokenize,
    async score({ context, continuation }) {
      const tokens = await split(context, continuation);
      return tokens ? scoreNatively(target, tokens) : scoreText(context, continuation);
    },
  };
}

/** Unlike an echo, the native route keeps the shared context cached. */
async function scoreNatively({ connection, model }: Target, { tokens, from }: SplitTokens) {
  const body = {
    input_ids: tokens,
    // This route takes no model name, and would otherwise answer for the base of "base:adapter".
    lora_path: /:(.+)/.exec(model)?.[1],
    sampling_params: { max_new_tokens: 1, temperature: 0 },
    return_logprob: true,
    top_logprobs_num: 1,
    // The first place reported has no logprob.
    logprob_start_len: from - 1,
  };
  const { meta_info } = await connection.post("/generate", body, nativeReply);
  const count = tokens.length - from;
  const scored = meta_info.input_token_logprobs.slice(-count);
  if (scored.some(([, id], place) => id !== tokens[from + place])) throw missingLogprobs();
  const logprobs = scored.map(([logprob]) => logprob);
  const rivals = (meta_info.input_top_logprobs ?? [])
    .slice(-count)
    .map((top) => (top ?? []).map(([rival]) => rival));
  return sumLogprobs(logprobs, count, allGreedy(logprobs, rivals));
}
