import type {
  ChatMessage,
  ContinuationScore,
  Generation,
  Prompt,
  TopToken,
} from "@/lib/core/inference/model";
import type { ServerProfile } from "@/lib/core/inference/profile";
import type { Connection } from "./connection";

export type Family = ServerProfile["family"];

export interface Target {
  connection: Connection;
  model: string;
  family: Family;
  refusedFields: string[];
}

export interface Ask {
  maxTokens: number;
  temperature: number;
  topP?: number;
  stop?: string[];
  /** How many candidates for the first token to ask for. */
  top?: number;
  /** Asks the chat template to skip reasoning, where the server can. */
  noThinking?: boolean;
}

/** A reply as the server gave it: reasoning may still be in the text, and `top` may be empty. */
export interface Completion extends Generation {
  top: TopToken[];
}

export interface ContinuationRequest {
  context: string;
  continuation: string;
  /** The context came from `applyTemplate`. */
  templated: boolean;
}

/** How one family of servers is spoken to. A missing member is something that it cannot do. */
export interface Dialect {
  complete(prompt: Prompt, ask: Ask): Promise<Completion>;
  /** Several prompts in one request, tried once. Only where each prompt runs by itself on a shared cache. */
  completeList?(prompts: string[], ask: Ask): Promise<Completion[]>;
  /** For a server whose `complete` loses the top tokens when the first is not whole text. */
  topTokens?(prompt: Prompt, ask: Ask): Promise<TopToken[]>;
  tokenize?(text: string, addSpecial: boolean): Promise<number[] | null>;
  applyTemplate?(messages: ChatMessage[]): Promise<string>;
  score?(request: ContinuationRequest): Promise<ContinuationScore>;
}

/** The last message is the start of the model's own reply, which it is to continue. */
export function isPrefilled(messages: ChatMessage[]): boolean {
  return messages.at(-1)?.role === "assistant";
}
