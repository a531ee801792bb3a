import { ModelFailure } from "@/lib/core/inference/failure";
import type { Generation, GenerationSettings, ModelClient, Prompt } from "@/lib/core/inference/model";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { applyStops, setReasoningAside } from "@/lib/core/inference/reply-text";
import { type CallOptions, Connection, type Endpoint } from "./connection";
import { rememberRecent } from "./continuation";
import type { Target } from "./dialect";
import { dialectFor } from "./dialects";
import { inLists } from "./prompt-lists";
import { chatThroughSdk, suitsSdk } from "./sdk-chat";

/** Every server that has logprobs allows five, even if the probe's reply happened to hold fewer. */
const ALWAYS_ALLOWED_TOP = 5;
/** The most that every server accepts. The rest are applied to the reply. */
const MAX_STOPS_SENT = 4;

export function connectModel(
  endpoint: Endpoint,
  model: string,
  profile: ServerProfile,
  options: CallOptions,
): ModelClient {
  const connection = new Connection(endpoint, options);
  const target: Target = {
    connection,
    model,
    family: profile.family,
    refusedFields: profile.refusedFields ?? [],
  };
  const dialect = dialectFor(target);
  const { applyTemplate, score, completeList } = dialect;
  const complete =
    profile.promptLists && completeList ? inLists(dialect.complete, completeList) : dialect.complete;
  const templated = applyTemplate && rememberRecent((messages) => applyTemplate(JSON.parse(messages)));

  function kindOf(prompt: Prompt): "completion" | "chat" {
    const kind = typeof prompt === "string" ? "completion" : "chat";
    if (profile[kind]) return kind;
    throw new ModelFailure(
      "rejected",
      kind === "chat"
        ? "This server takes no chat messages for this model. Turn chat mode off."
        : "This server takes only chat messages for this model. Turn chat mode on.",
    );
  }

  async function generateOnce(prompt: Prompt, settings: GenerationSettings): Promise<Generation> {
    const chat = typeof prompt !== "string";
    const reply = await (chat && !options.bulk && suitsSdk(target, prompt)
      ? chatThroughSdk(target, prompt, settings)
      : complete(prompt, settings));
    return setReasoningAside(reply, chat && profile.templateOpensReasoning);
  }

  return {
    async topTokens(prompt, count) {
      const allowed = profile.topTokens[kindOf(prompt)];
      if (allowed === 0) throw noLogprobs();
      const top = Math.min(count, Math.max(allowed, ALWAYS_ALLOWED_TOP));
      const ask = { maxTokens: 1, temperature: 0, top, noThinking: profile.thinking };
      const candidates = await (dialect.topTokens?.(prompt, ask) ??
        complete(prompt, ask).then(({ top }) => top));
      if (candidates.length === 0) throw noLogprobs();
      return candidates.slice(0, count);
    },

    async scoreContinuation(prompt, continuation) {
      if (!score || profile.continuations === null) throw noLikelihood("");
      let text = prompt;
      if (typeof text !== "string") {
        if (!templated || profile.chatContinuations === false) throw noLikelihood(" in chat");
        text = await templated(JSON.stringify(text));
      }
      // As in lm-evaluation-harness: a tokenizer joins whitespace to the word that follows it.
      const context = text.trimEnd();
      return score({
        context,
        continuation: text.slice(context.length) + continuation,
        templated: text !== prompt,
      });
    },

    async generate(prompt, settings) {
      const stop = settings.stop.filter((mark) => mark !== "");
      // A server would let a stop string fire inside the reasoning.
      const sent = kindOf(prompt) === "chat" && profile.thinking ? [] : stop.slice(0, MAX_STOPS_SENT);
      let reply = await generateOnce(prompt, { ...settings, stop: sent });
      const stoppedWhileReasoning =
        sent.length > 0 && reply.reasoning !== null && reply.text === "" && !reply.cutOff;
      if (stoppedWhileReasoning) reply = await generateOnce(prompt, { ...settings, stop: [] });
      return applyStops(reply, stop);
    },

    tokenize: async (text) => (await dialect.tokenize?.(text, false)) ?? null,
  };
}

function noLogprobs(): ModelFailure {
  return new ModelFailure(
    "faulty",
    "The server returned no logprobs for the first token. Turn them on in the server, or score by generating an answer.",
  );
}

function noLikelihood(where: string): ModelFailure {
  return new ModelFailure(
    "rejected",
    `This server cannot give the log-likelihood of a choice${where}. Use another method.`,
  );
}
