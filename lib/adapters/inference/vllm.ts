import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import { tokenSplitter } from "./continuation";
import type { Dialect, Target } from "./dialect";
import { scoreByTokenEcho, textEchoScorer } from "./echo";
import { completeOpenAi, completeOpenAiList, templateFields } from "./openai-routes";
import { tokenizerRoute, tokensReply } from "./tokenizer-route";

const TOKENS_AS_TEXT = { return_tokens_as_token_ids: false };
const detokenized = z.object({ prompt: z.string() });

export function vllmDialect(target: Target): Dialect {
  const { connection, model } = target;
  const tokenize = tokenizerRoute(target, (prompt, add_special_tokens) => ({ prompt, add_special_tokens }));
  const splitText = tokenSplitter((text) => tokenize(text, true));
  // A chat template writes its own start token.
  const splitTemplated = tokenSplitter((text) => tokenize(text, false));
  const scoreText = textEchoScorer(target);

  return {
    complete: (prompt, ask) => completeOpenAi(target, prompt, ask, TOKENS_AS_TEXT),
    completeList: (prompts, ask) => completeOpenAiList(target, prompts, ask, TOKENS_AS_TEXT),
    tokenize,

    async applyTemplate(messages) {
      const body = { model, messages, ...templateFields(target, messages, true) };
      const { tokens } = await connection.post("/tokenize", body, tokensReply);
      const { prompt } = await connection.post("/detokenize", { model, tokens }, detokenized);
      if (String(await tokenize(prompt, false)) === String(tokens)) return prompt;
      throw new ModelFailure(
        "rejected",
        "vLLM cannot give back this chat prompt as exact text, so its choices cannot be scored. Turn chat mode off, or use another method.",
      );
    },

    async score({ context, continuation, templated }) {
      const split = await (templated ? splitTemplated : splitText)(context, continuation);
      return split ? scoreByTokenEcho(target, split) : scoreText(context, continuation);
    },
  };
}
