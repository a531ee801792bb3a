import type { ChatMessage } from "@/lib/core/inference/model";

export const KINDS = ["chat", "text", "preference"] as const;
export type ExampleKind = (typeof KINDS)[number];

/** One thing to learn from. Its keys are those that Axolotl reads. */
export type Example =
  | { text: string }
  | { messages: ChatMessage[] }
  | { messages: ChatMessage[]; chosen: ChatMessage; rejected: ChatMessage };

export interface Origin {
  source: string;
  /** The pair's id, the imported row's 0-based place, or the part of its document. */
  row: number;
  documentId?: number;
  document?: string;
}

/** A training set's row, as it is stored. */
export type TrainingRow = Example & { origin: Origin };

const spokenBy = (role: ChatMessage["role"], messages: ChatMessage[]) =>
  messages.filter((message) => message.role === role).map(({ content }) => content);

/** The turns that a model is taught to say. */
export function taughtTurns(example: Example): ChatMessage[] {
  if ("text" in example) return [];
  return "chosen" in example ? [...example.messages, example.chosen] : example.messages;
}

export const repliesOf = (example: Example) => spokenBy("assistant", taughtTurns(example));

/** What is asked, what is answered and what is rejected: the texts that make a row the same as another. */
export function partsOf(example: Example): string[][] {
  if ("text" in example) return [[example.text]];
  const parts = [spokenBy("user", example.messages), repliesOf(example)];
  return "rejected" in example ? [...parts, [example.rejected.content]] : parts;
}

export const systemPromptsOf = (example: Example) => spokenBy("system", taughtTurns(example));

export const charactersOf = (example: Example) =>
  partsOf(example)
    .flat()
    .reduce((total, text) => total + text.length, 0);

const CHARACTERS_PER_TOKEN = 4;

export const estimateTokens = (characters: number) => Math.ceil(characters / CHARACTERS_PER_TOKEN);
