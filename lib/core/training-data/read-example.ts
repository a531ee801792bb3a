import type { ChatMessage } from "@/lib/core/inference/model";
import type { Example, ExampleKind } from "./example";

type Row = Record<string, unknown>;

const TURNS = ["messages", "conversations", "conversation"];
const PROMPTS = ["instruction", "prompt", "question", "query"];
const CONTEXTS = ["input", "context"];
const REPLIES = ["output", "response", "completion", "answer"];

const ROLES = new Map<unknown, ChatMessage["role"]>([
  ...["user", "human"].map((name) => [name, "user"] as const),
  ...["assistant", "gpt", "chatgpt", "model", "bot"].map((name) => [name, "assistant"] as const),
  ...["system", "developer"].map((name) => [name, "system"] as const),
]);

export const LAYOUTS =
  "Alpaca (instruction, input, output), ShareGPT (conversations), messages, preferences (prompt, chosen, rejected) or text";

/** What rows with these columns hold, if they are training data at all. */
export function kindOfColumns(columns: string[]): ExampleKind | undefined {
  const has = (...names: string[]) => columns.some((column) => names.includes(column.trim().toLowerCase()));
  if (has("chosen") && has("rejected")) return "preference";
  if (has(...TURNS) || (has(...PROMPTS, "input") && has(...REPLIES, "instances"))) return "chat";
  return has("text") ? "text" : undefined;
}

function lowerKeys(value: unknown): Row {
  const row: Row = Object.create(null);
  for (const [key, field] of Object.entries(value ?? {})) row[key.trim().toLowerCase()] = field;
  return row;
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value.trim() && value;
  if (typeof value === "number") return String(value);
  // OpenAI's list of parts. A picture cannot be trained on, and neither can the words about it.
  const parts = Array.isArray(value) ? value.map((part) => textOf(part?.text)) : [];
  return parts.every(Boolean) ? parts.join("\n") : "";
}

const firstText = (row: Row, names: string[]) => names.map((name) => textOf(row[name])).find(Boolean) ?? "";

/** A turn that cannot be read has no content, which makes its row unusable. */
function turnsOf(value: unknown, role: ChatMessage["role"]): ChatMessage[] {
  if (typeof value !== "object" || value === null) return [{ role, content: textOf(value) }];
  return [value].flat().map((given) => {
    const turn = lowerKeys(given);
    const named = ROLES.get(String(turn.role ?? turn.from).toLowerCase());
    return { role: named ?? role, content: named ? textOf(turn.content ?? turn.value) : "" };
  });
}

function promptOf(row: Row): ChatMessage[] {
  const system = firstText(row, ["system", "system_prompt"]);
  const opening: ChatMessage[] = system ? [{ role: "system", content: system }] : [];
  const listed = [...TURNS, "prompt"].map((name) => row[name]).find(Array.isArray);
  if (listed) {
    const turns = turnsOf(listed, "user");
    return turns[0]?.role === "system" ? turns : [...opening, ...turns];
  }
  const history = (Array.isArray(row.history) ? row.history : []).flatMap((pair) => [
    ...turnsOf(pair?.[0], "user"),
    ...turnsOf(pair?.[1], "assistant"),
  ]);
  const asked = [firstText(row, PROMPTS), firstText(row, CONTEXTS)].filter(Boolean).join("\n\n");
  return [...opening, ...history, { role: "user", content: asked }];
}

const isWhole = (turns: ChatMessage[]) =>
  turns.every(({ content }) => content) && turns.some(({ role }) => role === "user");

function chatOf(row: Row): Example | undefined {
  const full = Array.isArray(row.instances) ? { ...row, ...lowerKeys(row.instances[0]) } : row;
  const turns = promptOf(full);
  const reply = turns.at(-1)?.role === "user" && firstText(full, REPLIES);
  if (reply) turns.push({ role: "assistant", content: reply });
  const messages = turns.slice(0, turns.findLastIndex(({ role }) => role === "assistant") + 1);
  return isWhole(messages) ? { messages } : undefined;
}

function preferenceOf(row: Row): Example | undefined {
  const better = turnsOf(row.chosen, "assistant");
  const [chosen, rejected] = [better.pop(), turnsOf(row.rejected, "assistant").pop()];
  // Some sets repeat the whole conversation in each of the two replies.
  const messages = better.length > 0 ? better : promptOf(row);
  if (chosen?.role !== "assistant" || rejected?.role !== "assistant") return undefined;
  const usable = messages.at(-1)?.role === "user" && isWhole([...messages, chosen, rejected]);
  return usable && chosen.content !== rejected.content ? { messages, chosen, rejected } : undefined;
}

/** An imported row in any of the usual layouts; undefined if it lacks a part, or has a turn by a tool. */
export function readExample(json: string, kind: ExampleKind): Example | undefined {
  const row = lowerKeys(JSON.parse(json));
  if (kind !== "text") return kind === "chat" ? chatOf(row) : preferenceOf(row);
  const text = textOf(row.text);
  return text ? { text } : undefined;
}
