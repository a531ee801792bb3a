import type { ChatMessage } from "@/lib/core/inference/model";
import type { ReplyView, TurnView } from "./conversation";

export interface PreferencePair {
  prompt: ChatMessage[];
  chosen: string;
  rejected: string;
}

interface Exchanges {
  grid: boolean;
  turns: TurnView[];
  replies: ReplyView[];
}

/** What a reply answers: its own column's history. An exchange that failed or stayed empty is left out. */
export function messagesFor(
  { grid, turns, replies }: Exchanges,
  { turnId, columnId, system }: { turnId: string; columnId: string; system: string },
): ChatMessage[] {
  const own = new Map(replies.filter((one) => one.columnId === columnId).map((one) => [one.turnId, one]));
  const messages: ChatMessage[] = system.trim() ? [{ role: "system", content: system }] : [];
  for (const { id, text } of turns) {
    if (id === turnId) return [...messages, { role: "user", content: text }];
    const reply = own.get(id);
    if (grid || !reply?.text || reply.status === "failed") continue;
    messages.push({ role: "user", content: text }, { role: "assistant", content: reply.text });
  }
  throw new Error("The reply belongs to no turn.");
}

const SPEAKERS = { system: "", user: "User: ", assistant: "Assistant: " };

/** A base model would go on to write both sides. */
export const TRANSCRIPT_STOPS = ["\nUser:", "\nAssistant:"];

/** The conversation for a model that has no chat template. */
export function transcriptOf(messages: ChatMessage[]): string {
  return [...messages.map(({ role, content }) => SPEAKERS[role] + content), "Assistant:"].join("\n\n");
}
