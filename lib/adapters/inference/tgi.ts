import { z } from "zod";
import { checkSplit, missingLogprobs, rememberRecent, sumLogprobs } from "./continuation";
import type { Ask, Completion, Dialect, Target } from "./dialect";
import { ranked } from "./logprobs";
import { completeOpenAi } from "./openai-routes";

const token = z.object({ id: z.number(), text: z.string(), logprob: z.number().nullable() });
const generateReply = z.object({
  generated_text: z.string(),
  details: z.object({
    finish_reason: z.string(),
    prefill: z.array(token).default([]),
    tokens: z.array(token),
    top_tokens: z.array(z.array(token)).optional(),
  }),
});
/** A token that the tokenizer added covers no text: its `stop` is 0. */
const spansReply = z.array(z.object({ id: z.number(), stop: z.number() }));
const templateReply = z.object({ templated_text: z.string() });

export function tgiDialect(target: Target): Dialect {
  const { connection, model } = target;
  // TGI refuses an empty input.
  const spans = async (inputs: string) =>
    inputs ? connection.post("/tokenize", { inputs }, spansReply) : [];
  const contextLength = rememberRecent(async (context) => (await spans(context)).length);

  return {
    complete: (prompt, ask) =>
      typeof prompt === "string" ? generate(target, prompt, ask) : completeOpenAi(target, prompt, ask),

    tokenize: async (text, addSpecial) =>
      (await spans(text)).filter(({ stop }) => addSpecial || stop > 0).map(({ id }) => id),

    async applyTemplate(messages) {
      const { templated_text: text } = await connection.post(
        "/chat_tokenize",
        { model, messages },
        templateReply,
      );
      // /generate always adds a start token, so the template's own has to go.
      const [added, own] = await spans(text);
      return added?.stop === 0 && own?.id === added.id ? [...text].slice(own.stop).join("") : text;
    },

    async score({ context, continuation }) {
      const inputs = context + continuation;
      const parameters = { max_new_tokens: 1, details: true, decoder_input_details: true };
      const [from, joined, { details }] = await Promise.all([
        contextLength(context),
        spans(inputs),
        connection.post("/generate", { inputs, parameters }, generateReply),
      ]);
      if (details.prefill.length !== joined.length) throw missingLogprobs();
      checkSplit(from, joined.length);
      return sumLogprobs(
        details.prefill.slice(from).map(({ logprob }) => logprob),
        joined.length - from,
        null,
      );
    },
  };
}

async function generate({ connection }: Target, inputs: string, ask: Ask): Promise<Completion> {
  // TGI refuses a temperature of 0 and a top_p of 1, and samples as soon as either field is present.
  const sampling = ask.temperature > 0 && {
    do_sample: true,
    temperature: ask.temperature,
    top_p: ask.topP === 1 ? undefined : ask.topP,
  };
  const parameters = {
    max_new_tokens: ask.maxTokens,
    details: true,
    top_n_tokens: ask.top || undefined,
    stop: ask.stop,
    ...sampling,
  };
  const { generated_text, details } = await connection.post(
    "/generate",
    { inputs, parameters },
    generateReply,
    ask.maxTokens,
  );
  // A candidate is decoded alone and may lose its leading space; the chosen token keeps it.
  const [chosen] = details.tokens;
  const candidates = (details.top_tokens?.[0] ?? []).map(({ id, text, logprob }) => ({
    token: id === chosen?.id ? chosen.text : text,
    logprob,
  }));
  return {
    text: generated_text,
    reasoning: null,
    cutOff: details.finish_reason === "length",
    top: ranked(candidates),
  };
}
