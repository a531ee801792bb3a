import type { ChatMessage } from "@/lib/core/inference/model";
import { parseJson } from "@/lib/platform/outbound";
import type { Ask, Completion, Target } from "./dialect";
import { chatCompletionOf, chatReply } from "./openai-routes";

/** The SDK cannot send Ollama's guards, Azure's query, or the fields that a prefill or a refusal needs. */
export function suitsSdk({ family, refusedFields }: Target, messages: ChatMessage[]): boolean {
  return (
    family !== "ollama" &&
    family !== "azure" &&
    refusedFields.length === 0 &&
    messages.at(-1)?.role === "user"
  );
}

/** The SDK would guess these from the model's name, and drop settings for one that sounds like OpenAI's. */
export const SDK_OPTIONS = { openai: { forceReasoning: false, systemMessageMode: "system" } };

let libraries: Promise<[typeof import("ai"), typeof import("@ai-sdk/openai")]> | undefined;

export async function loadSdk({ connection, model }: Target, maxTokens: number, streams = true) {
  libraries ??= Promise.all([import("ai"), import("@ai-sdk/openai")]);
  const [ai, { createOpenAI }] = await libraries;
  const provider = createOpenAI({
    baseURL: connection.address.api,
    // Left undefined, the SDK would look for OPENAI_API_KEY in the environment.
    apiKey: "",
    fetch: connection.fetch(maxTokens, streams),
  });
  return { ai, model: provider.chat(model) };
}

export async function chatThroughSdk(target: Target, messages: ChatMessage[], ask: Ask): Promise<Completion> {
  const { connection } = target;
  const { ai, model } = await loadSdk(target, ask.maxTokens, false);
  const body = await ai
    .generateText({
      model,
      messages,
      allowSystemInMessages: true,
      maxOutputTokens: ask.maxTokens,
      temperature: ask.temperature,
      topP: ask.topP === 1 ? undefined : ask.topP,
      stopSequences: ask.stop?.length ? ask.stop : undefined,
      maxRetries: 0,
      providerOptions: SDK_OPTIONS,
    })
    .then(
      ({ response }) => response.body,
      (error: unknown) => {
        // The SDK's errors hold the whole request, so none of them is passed on.
        if (!ai.APICallError.isInstance(error)) throw error;
        const { statusCode = 500, responseBody = "" } = error;
        if (statusCode !== 200) throw connection.failure(statusCode, responseBody);
        // It also refuses replies that lack only fields we do not read.
        return parseJson(responseBody);
      },
    )
    .catch(connection.rethrow);
  // Read from the body, because the SDK drops other servers' reasoning fields.
  return chatCompletionOf(connection.read(body, chatReply));
}
