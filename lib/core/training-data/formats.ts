import { type Example, type ExampleKind, taughtTurns } from "./example";

export const FORMATS = ["chat", "completion", "dpo", "parquet"] as const;
export type Format = (typeof FORMATS)[number];

/** The formats that each kind of set can take. The first is its own. */
export const FORMATS_OF: Record<ExampleKind, [Format, ...Format[]]> = {
  chat: ["chat", "completion", "parquet"],
  text: ["completion", "parquet"],
  preference: ["dpo", "chat", "parquet"],
};

/** A row as Axolotl's dataset types `completion`, `chat_template` and `chat_template.default` read it. */
export function axolotlRow(example: Example, format: Exclude<Format, "parquet">): Example {
  if ("text" in example) return { text: example.text };
  if (format === "dpo" && "chosen" in example) {
    const { messages, chosen, rejected } = example;
    return { messages, chosen, rejected };
  }
  const messages = taughtTurns(example);
  return format === "chat" ? { messages } : { text: messages.map(({ content }) => content).join("\n\n") };
}
