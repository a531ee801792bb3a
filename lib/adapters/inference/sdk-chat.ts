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

export async function chatThroughSdk(
  { connection, model }: Target,
  messages: ChatMessage[],
  ask: Ask,
): Promise<Completion> {
  const [{ APICallError, generateText }, { createOpenAI }] = await Promise.all([
    import("ai"),
    import("@ai-sdk/openai"),
  ]);
  const provider = createOpenAI({
    baseURL: connection.address.api,
    // Left undefined, the SDK would look for OPENAI_API_KEY in the environment.
    apiKey: "",
    fetch: connection.fetch(ask.maxTokens),
  });
  const body = await generateText({
    model: provider.chat(model),
    messages,
    allowSystemInMessages: true,
    maxOutputTokens: ask.maxTokens,
    temperature: ask.temperature,
    topP: ask.topP === 1 ? undefined : ask.topP,
    stopSequences: ask.stop?.length ? ask.stop : undefined,
    maxRetries: 0,
    // The SDK would guess these from the model's name, and drop settings for one that sounds like OpenAI's.
    providerOptions: { openai: { forceReasoning: false, systemMessageMode: "system" } },
  })
    .then(
      ({ response }) => response.body,
      (error: unknown) => {
        // The SDK's errors hold the whole request, so none of them is passed on.
        if (!APICallError.isInstance(error)) throw error;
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
