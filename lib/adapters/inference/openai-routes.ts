import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ChatMessage, Prompt } from "@/lib/core/inference/model";
import { type Ask, type Completion, type Family, isPrefilled, type Target } from "./dialect";
import { choiceLogprobs, firstTokenCandidates } from "./logprobs";

const choice = z.object({ finish_reason: z.string().nullish(), logprobs: choiceLogprobs.nullish() });
const count = z.number().nullish();
const text = z.string().nullish();

export const textReply = z.object({
  choices: z.tuple([choice.extend({ text: z.string() })], z.unknown()),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish(),
});

const listReply = z.object({ choices: z.array(choice.extend({ text: z.string(), index: z.number() })) });

export const chatReply = z.object({
  choices: z.tuple(
    [
      choice.extend({
        message: z.object({ content: text, refusal: text, reasoning: text, reasoning_content: text }),
      }),
    ],
    z.unknown(),
  ),
});

/** Vendors' fields go only to their vendor: OpenAI refuses a field that it does not know. */
const NO_THINKING = { chat_template_kwargs: { enable_thinking: false, thinking: false } };
const READS_TEMPLATE_ARGUMENTS: Family[] = ["vllm", "sglang", "llama.cpp", "built-in"];

export function templateFields({ family }: Target, messages: ChatMessage[], noThinking = false): object {
  const prefilled = isPrefilled(messages);
  return {
    ...(noThinking && READS_TEMPLATE_ARGUMENTS.includes(family) && NO_THINKING),
    ...(prefilled && family === "vllm" && { continue_final_message: true, add_generation_prompt: false }),
    ...(prefilled && family === "sglang" && { continue_final_message: true }),
  };
}

/** The body of a request to OpenAI's routes. `extra` holds a dialect's own fields. */
export function openAiBody(target: Target, prompt: Prompt, ask: Ask, extra?: object): object {
  const { model, refusedFields } = target;
  const common = {
    model,
    max_tokens: ask.maxTokens,
    temperature: ask.temperature,
    // TGI refuses a top_p of 1, which changes nothing anywhere.
    top_p: ask.topP === 1 ? undefined : ask.topP,
    stop: ask.stop?.length ? ask.stop : undefined,
    ...extra,
  };
  if (typeof prompt === "string") return { ...common, prompt, logprobs: ask.top || undefined };
  return {
    ...common,
    messages: prompt,
    ...templateFields(target, prompt, ask.noThinking),
    ...(ask.top && { logprobs: true, top_logprobs: ask.top }),
    ...(refusedFields.includes("max_tokens") && {
      max_tokens: undefined,
      max_completion_tokens: ask.maxTokens,
    }),
    ...(refusedFields.includes("temperature") && { temperature: undefined, top_p: undefined }),
  };
}

export async function completeOpenAi(
  target: Target,
  prompt: Prompt,
  ask: Ask,
  extra?: object,
): Promise<Completion> {
  const { connection } = target;
  const body = openAiBody(target, prompt, ask, extra);
  if (typeof prompt === "string") {
    const { choices } = await connection.post("/v1/completions", body, textReply, ask.maxTokens);
    return completionOf(choices[0], choices[0].text, null);
  }
  return chatCompletionOf(await connection.post("/v1/chat/completions", body, chatReply, ask.maxTokens));
}

export async function completeOpenAiList(target: Target, prompts: string[], ask: Ask, extra?: object) {
  const body = { ...openAiBody(target, "", ask, extra), prompt: prompts };
  const { choices } = await target.connection.postOnce("/v1/completions", body, listReply, ask.maxTokens);
  // Choices may come in the order in which they were finished.
  choices.sort((a, b) => a.index - b.index);
  if (choices.length !== prompts.length || choices.some(({ index }, place) => index !== place)) {
    throw new ModelFailure("faulty", "The server did not answer each prompt of a list once.");
  }
  return choices.map((one) => completionOf(one, one.text, null));
}

export function chatCompletionOf({ choices: [first] }: z.infer<typeof chatReply>): Completion {
  const { content, refusal, reasoning, reasoning_content } = first.message;
  return completionOf(first, content ?? refusal ?? "", reasoning || reasoning_content || null);
}

/** Throws for a finish reason that is really a failure. */
export function checkFinish(finish: string | null | undefined): void {
  if (finish === "content_filter") {
    throw new ModelFailure(
      "rejected",
      "The server's content filter withheld the reply. Ask its operator to relax it.",
    );
  }
  if (finish === "abort" || finish === "error") {
    throw new ModelFailure(
      "faulty",
      "The server gave up before the reply was complete. Its log should say why.",
    );
  }
}

function completionOf(first: z.infer<typeof choice>, text: string, reasoning: string | null): Completion {
  checkFinish(first.finish_reason);
  return {
    text,
    reasoning,
    cutOff: first.finish_reason === "length",
    top: firstTokenCandidates(first.logprobs),
  };
}
