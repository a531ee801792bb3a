import { randomUUID } from "node:crypto";
import { StringDecoder } from "node:string_decoder";
import type { LlamaModel } from "node-llama-cpp";
import { applyTemplate } from "./chat-template";
import type { Candidate, Engine } from "./engine";
import { generate, type Step } from "./generate";
import type { Exchange } from "./http-server";
import { chatRequest, completionRequest, type GenerationSettings, parseRequest } from "./requests";
import { promptTokens, tokenBytes } from "./token-text";

export interface ServedModel {
  engine: Engine;
  name: string;
}

/** Where the two routes differ. */
interface Form {
  object: string;
  prompt: string | number[];
  /** How many candidates to list for each token; undefined for no logprobs. */
  top: number | undefined;
  wrap(text: string): object;
}

export function completeText(served: ServedModel, exchange: Exchange) {
  const request = parseRequest(completionRequest, exchange.body);
  return complete(served, exchange, request, {
    object: "text_completion",
    prompt: request.prompt,
    top: request.logprobs ?? undefined,
    wrap: (text) => ({ text }),
  });
}

export function completeChat(served: ServedModel, exchange: Exchange) {
  const request = parseRequest(chatRequest, exchange.body);
  return complete(served, exchange, request, {
    object: request.stream ? "chat.completion.chunk" : "chat.completion",
    prompt: applyTemplate(served.engine.model, request),
    top: request.logprobs ? request.top_logprobs : undefined,
    wrap: (content) => ({ [request.stream ? "delta" : "message"]: { role: "assistant", content } }),
  });
}

/** The whole reply; when streaming, its last event, which holds only the usage. */
async function complete(
  { engine, name }: ServedModel,
  exchange: Exchange,
  settings: GenerationSettings,
  form: Form,
) {
  const prompt = promptTokens(engine.model, form.prompt);
  const maxTokens = settings.max_completion_tokens ?? settings.max_tokens ?? engine.contextLength;
  const head = { id: randomUUID(), object: form.object, created: Math.floor(Date.now() / 1000), model: name };
  const choice = (steps: Step[]) => ({
    index: 0,
    ...form.wrap(steps.map((step) => step.text).join("")),
    logprobs:
      form.top === undefined ? null : { content: steps.map((step) => logprobsOf(engine.model, step)) },
    finish_reason: steps.at(-1)?.finish,
  });

  const steps: Step[] = [];
  const { generated, cached } = await generate(
    engine,
    { ...settings, prompt, maxTokens, top: form.top ?? 0 },
    exchange.signal,
    (step) => (settings.stream ? exchange.emit({ ...head, choices: [choice([step])] }) : steps.push(step)),
  );
  return {
    ...head,
    choices: settings.stream ? [] : [choice(steps)],
    usage: {
      prompt_tokens: prompt.length,
      completion_tokens: generated,
      total_tokens: prompt.length + generated,
    },
    timings: { cache_n: cached, prompt_n: prompt.length - cached, predicted_n: generated },
  };
}

function logprobsOf(model: LlamaModel, { chosen, top }: Step) {
  const spell = ({ id, logprob }: Candidate) => {
    const bytes = tokenBytes(model, id);
    return { id, token: new StringDecoder().write(bytes), bytes: [...bytes], logprob };
  };
  return { ...spell(chosen), top_logprobs: top.map(spell) };
}
