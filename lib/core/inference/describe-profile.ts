import { figure } from "@/lib/core/text/numbers";
import type { ServerProfile } from "./profile";

export const familyNames: Record<ServerProfile["family"], string> = {
  vllm: "vLLM",
  sglang: "SGLang",
  "llama.cpp": "llama.cpp",
  ollama: "Ollama",
  tgi: "Text Generation Inference",
  openai: "an OpenAI-compatible server",
  azure: "Azure OpenAI",
  "built-in": "the built-in runner",
};

/** A probe's findings, one sentence each. */
export function describeProfile(profile: ServerProfile): string[] {
  const { family, contextLength, slots } = profile;
  return [
    `Served by ${familyNames[family]}, which takes ${promptKinds(profile.completion, profile.chat)}.`,
    describeTopTokens(profile),
    describeContinuations(profile),
    contextLength === null
      ? "Does not report its context length."
      : `The context holds ${figure(contextLength)} tokens.`,
    profile.thinking && "The model reasons before it answers in chat. Its reasoning is set aside.",
    profile.refusedFields?.includes("temperature") &&
      "The model refuses a temperature, so its answers can differ from run to run.",
    slots !== null && (slots === 1 ? "Is sent one request at a time." : `Runs ${slots} requests at once.`),
  ].filter((sentence) => typeof sentence === "string");
}

function promptKinds(text: boolean, chat: boolean): string {
  if (text && chat) return "exact text prompts and chat messages";
  return text ? "exact text prompts only" : "chat messages only";
}

function describeTopTokens({ topTokens: { completion, chat } }: ServerProfile): string {
  if (completion === 0 && chat === 0) {
    return "Returns no probabilities for an answer's first token, so the top-five rule cannot be used.";
  }
  const offers = [completion > 0 && `${completion} for text prompts`, chat > 0 && `${chat} in chat`].filter(
    Boolean,
  );
  const tooFew = Math.max(completion, chat) < 5 ? " The top-five rule needs five." : "";
  return `Returns the most probable first tokens: ${offers.join(" and ")}.${tooFew}`;
}

function describeContinuations({ continuations, chat, chatContinuations }: ServerProfile): string {
  if (continuations === null) return "Cannot give the log-likelihood of whole choices.";
  const cost = continuations === "forced-tokens" ? ", at one request for each token" : "";
  const limit = chat && chatContinuations === false ? ", but not in chat" : "";
  return `Gives the log-likelihood of whole choices${cost}${limit}.`;
}
