import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { Prompt } from "@/lib/core/inference/model";
import { type Ask, type Completion, type Dialect, isPrefilled, type Target } from "./dialect";
import { listedPosition, ranked } from "./logprobs";

const thinking = z.string().optional();
export const nativeReply = z.object({
  done: z.boolean(),
  done_reason: z.string().optional(),
  eval_count: z.number().optional(),
  response: z.string().optional(),
  thinking,
  message: z.object({ content: z.string(), thinking }).optional(),
  logprobs: z.array(listedPosition).nullish(),
});

const renderedReply = z.object({ _debug_info: z.object({ rendered_template: z.string() }) });

const RECOVERY_SEEDS = [1, 2, 3, 4];
const NEVER_CUT = { stream: false, truncate: false, shift: false };

/** Only Ollama's own routes return logprobs for an exact prompt, and can be told not to cut it. */
export function ollamaDialect(target: Target): Dialect {
  return {
    complete: async (prompt, ask) => complete(target, await spellOutPrefill(target, prompt), ask),

    async topTokens(asked, ask) {
      const prompt = await spellOutPrefill(target, asked);
      let { top } = await complete(target, prompt, ask);
      // Ollama drops the logprobs of an end-of-text token or part of a character. They are taken before
      // sampling, so drawing almost evenly from the best forty brings back the same candidates.
      for (const seed of RECOVERY_SEEDS) {
        if (top.length > 0) break;
        ({ top } = await complete(
          target,
          prompt,
          { ...ask, temperature: 100 },
          { seed, top_k: 40, min_p: 0 },
        ));
      }
      return top;
    },
  };
}

/** Many of Ollama's templates close a final assistant message and begin another, instead of continuing it. */
async function spellOutPrefill({ connection, model }: Target, prompt: Prompt): Promise<Prompt> {
  if (typeof prompt === "string" || !isPrefilled(prompt)) return prompt;
  const body = { model, messages: prompt.slice(0, -1), ...NEVER_CUT, think: false, _debug_render_only: true };
  const { _debug_info } = await connection.post("/api/chat", body, renderedReply);
  return _debug_info.rendered_template + prompt.at(-1)?.content;
}

export function ollamaRequest({ model }: Target, prompt: Prompt, ask: Ask, sampling?: object) {
  const raw = typeof prompt === "string";
  const body = {
    model,
    ...(raw ? { prompt, raw } : { messages: prompt }),
    ...NEVER_CUT,
    think: raw || ask.noThinking ? false : undefined,
    ...(ask.top && { logprobs: true, top_logprobs: ask.top }),
    options: {
      num_predict: ask.maxTokens,
      temperature: ask.temperature,
      top_p: ask.topP ?? 1,
      // Ollama penalises repeats by default, which would change even a greedy reply.
      repeat_penalty: 1,
      presence_penalty: 0,
      frequency_penalty: 0,
      stop: ask.stop?.length ? ask.stop : undefined,
      ...sampling,
    },
  };
  return { route: raw ? "/api/generate" : "/api/chat", body };
}

async function complete(target: Target, prompt: Prompt, ask: Ask, sampling?: object): Promise<Completion> {
  const { route, body } = ollamaRequest(target, prompt, ask, sampling);
  const reply = await target.connection.post(route, body, nativeReply, ask.maxTokens);
  // An empty prompt only loads the model, and endless repetition is abandoned without an error.
  if (!reply.done || reply.done_reason === "load") {
    throw new ModelFailure(
      "faulty",
      "Ollama did not finish its reply. The prompt may be empty, or the model repeating itself.",
    );
  }
  return {
    text: reply.message?.content ?? reply.response ?? "",
    reasoning: reply.message?.thinking || reply.thinking || null,
    cutOff: reply.done_reason === "length",
    top: ranked(reply.logprobs?.[0]?.top_logprobs ?? []),
  };
}
