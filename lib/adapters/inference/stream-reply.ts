import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ChatMessage, GenerationSettings, Prompt } from "@/lib/core/inference/model";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { parseJson } from "@/lib/platform/outbound";
import { type CallOptions, Connection, type Endpoint } from "./connection";
import type { Ask, Target } from "./dialect";
import { nativeReply, ollamaRequest } from "./ollama";
import { checkFinish, openAiBody } from "./openai-routes";
import { loadSdk, SDK_OPTIONS, suitsSdk } from "./sdk-chat";

/** One event of a streamed reply. Reasoning may still be in the text, between tags. */
export interface ReplyPiece {
  text: string;
  reasoning: string;
  finish?: string | null;
  /** The server's count for the whole reply. */
  tokens?: number | null;
}

const text = z.string().nullish();
const delta = z.object({ content: text, refusal: text, reasoning: text, reasoning_content: text });
const chunk = z.object({
  choices: z.array(z.object({ text, delta: delta.nullish(), finish_reason: text })).default([]),
  usage: z.object({ completion_tokens: z.number().nullish() }).nullish(),
});

function pieceOf({ connection }: Target, event: unknown): ReplyPiece {
  const { choices, usage } = connection.read(event, chunk);
  const { text, delta, finish_reason: finish } = choices[0] ?? {};
  return {
    text: text || delta?.content || delta?.refusal || "",
    reasoning: delta?.reasoning || delta?.reasoning_content || "",
    finish,
    tokens: usage?.completion_tokens,
  };
}

/** The model's own stream: `streamText` would add several stages to each token, for tools that chat lacks. */
async function* throughSdk(target: Target, messages: ChatMessage[], ask: Ask): AsyncGenerator<ReplyPiece> {
  const { ai, model } = await loadSdk(target, 0);
  try {
    const { stream } = await model.doStream({
      prompt: messages.map(({ role, content }) =>
        role === "system" ? { role, content } : { role, content: [{ type: "text", text: content }] },
      ),
      maxOutputTokens: ask.maxTokens,
      temperature: ask.temperature,
      providerOptions: SDK_OPTIONS,
      // The SDK's own parts drop other servers' reasoning fields.
      includeRawChunks: true,
    });
    for await (const part of stream) if (part.type === "raw") yield pieceOf(target, part.rawValue);
  } catch (error) {
    if (!ai.APICallError.isInstance(error)) throw error;
    // The SDK's errors hold the whole request, so none of them is passed on.
    const status = error.statusCode && error.statusCode !== 200 ? error.statusCode : 500;
    throw target.connection.failure(status, error.responseBody ?? "");
  }
}

async function* linesOf({ connection }: Target, route: string, body: object): AsyncGenerator<string> {
  const input = Readable.from(await connection.stream(route, { ...body, stream: true }));
  try {
    yield* createInterface({ input });
  } finally {
    input.destroy();
  }
}

async function* fromOllama(target: Target, prompt: Prompt, ask: Ask): AsyncGenerator<ReplyPiece> {
  const { route, body } = ollamaRequest(target, prompt, ask);
  for await (const line of linesOf(target, route, body)) {
    const event = target.connection.read(parseJson(line), nativeReply);
    yield {
      text: event.message?.content ?? event.response ?? "",
      reasoning: event.message?.thinking ?? event.thinking ?? "",
      finish: event.done ? (event.done_reason ?? "stop") : null,
      tokens: event.eval_count,
    };
  }
}

async function* fromOpenAiRoutes(target: Target, prompt: Prompt, ask: Ask): AsyncGenerator<ReplyPiece> {
  const { parseJsonEventStream } = await import("ai");
  const route = typeof prompt === "string" ? "/v1/completions" : "/v1/chat/completions";
  // Azure's older API versions refuse the field.
  const stream_options = target.family === "azure" ? undefined : { include_usage: true };
  const body = openAiBody(target, prompt, ask, { stream: true, stream_options });
  const stream = await target.connection.stream(route, body);
  for await (const event of parseJsonEventStream({ stream, schema: z.unknown() })) {
    yield pieceOf(target, event.rawValue);
  }
}

/** A reply as it is written. It is complete only if this ends without a `ModelFailure`. */
export async function* streamReply(
  { endpoint, servedName, profile }: { endpoint: Endpoint; servedName: string; profile: ServerProfile },
  prompt: Prompt,
  settings: GenerationSettings,
  options: CallOptions,
): AsyncGenerator<ReplyPiece> {
  const connection = new Connection(endpoint, options);
  const { family, refusedFields = [] } = profile;
  const target: Target = { connection, model: servedName, family, refusedFields };
  // The SDK holds every event back until the answer begins, so reasoning would not be seen to arrive.
  const pieces =
    typeof prompt !== "string" && !profile.thinking && suitsSdk(target, prompt)
      ? throughSdk(target, prompt, settings)
      : (family === "ollama" ? fromOllama : fromOpenAiRoutes)(target, prompt, settings);
  let finished = false;
  try {
    for await (const piece of pieces) {
      checkFinish(piece.finish);
      finished ||= Boolean(piece.finish);
      yield piece;
    }
  } catch (error) {
    connection.rethrow(error);
  }
  if (!finished)
    throw new ModelFailure("faulty", "The server ended its stream before the reply was complete.");
}
