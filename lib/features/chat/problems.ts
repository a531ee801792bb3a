import { Refusal } from "@/lib/core/errors";
import { type FailureKind, ModelFailure } from "@/lib/core/inference/failure";
import { reportDefect } from "@/lib/platform/log";

const BY_KIND: Record<FailureKind, string> = {
  too_long:
    "The conversation and the token limit no longer fit this model's context. Lower the limit, shorten a message or start a new conversation.",
  unreachable: "The model's server does not answer. It may be off, or still loading.",
  overloaded: "The model's server is too busy. Try again in a moment.",
  unauthorized: "The model's server refused its key. An administrator can enter another.",
  rejected: "The model's server refused the request. Try without a system prompt, or tell an administrator.",
  faulty: "The model's server failed before the reply was complete.",
};

export const PROBLEMS = {
  withdrawn: "This model is no longer available to you.",
  unserved: "No server has this model now. An administrator can see why on the Models page.",
  otherWeights:
    "The server now has other weights under this model's name. An administrator must probe it again.",
  uncleared: "This model's server is not cleared for close-hold questions, so nothing more was sent.",
  atLimit: "Cut off at the token limit. Raise it in the settings, and regenerate.",
  contextFull: "Cut off, because the conversation has filled this model's context. Start a new one.",
};

/** In our own words, since a server's errors hold addresses that not everyone who chats may see. */
export function problemOf(error: unknown): string {
  if (!(error instanceof Refusal)) return reportDefect("chat.reply", error);
  if (Object.values(PROBLEMS).includes(error.message)) return error.message;
  if (error instanceof ModelFailure) return BY_KIND[error.kind];
  return error.code === "forbidden" ? PROBLEMS.uncleared : PROBLEMS.unserved;
}
