import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { pieces } from "./model-server-model";

function openAiEvents({ choices: [choice] }: any) {
  const { content = choice.text, role: _, ...thoughts } = choice.message ?? {};
  const event = (part: object, finish_reason = null) => ({ choices: [{ index: 0, ...part, finish_reason }] });
  const delta = (field: string, text: string) => (choice.message ? { delta: { [field]: text } } : { text });
  const tokens = Object.entries<string>({ ...thoughts, content }).flatMap(([field, text]) =>
    pieces(text ?? "").map((piece) => event(delta(field, piece))),
  );
  const usage = { prompt_tokens: 1, completion_tokens: tokens.length, total_tokens: tokens.length + 1 };
  return { tokens, ending: [event(delta("content", ""), choice.finish_reason), { choices: [], usage }] };
}

function ollamaEvents({ message, response, thinking = message?.thinking, done_reason }: any) {
  const event = (content: string, thinking?: string) =>
    message ? { message: { content, thinking }, done: false } : { response: content, thinking, done: false };
  const tokens = [
    ...pieces(thinking ?? "").map((piece) => event("", piece)),
    ...pieces(message?.content ?? response).map((piece) => event(piece)),
  ];
  return { tokens, ending: [{ ...event(""), done: true, done_reason, eval_count: tokens.length }] };
}

/** Sends a whole reply token by token. False if the client left first. */
export async function streamReply(response: ServerResponse, whole: any, tokenMs: number, fault?: unknown) {
  const sse = "choices" in whole;
  const { tokens, ending } = sse ? openAiEvents(whole) : ollamaEvents(whole);
  const write = (event: object) =>
    response.write(sse ? `data: ${JSON.stringify(event)}\n\n` : `${JSON.stringify(event)}\n`);
  response.writeHead(200, { "content-type": sse ? "text/event-stream" : "application/x-ndjson" });
  for (const token of fault ? tokens.slice(0, tokens.length / 2) : tokens) {
    if (response.destroyed) return false;
    write(token);
    if (tokenMs > 0) await sleep(tokenMs);
  }
  if (fault === "stream-error") write({ error: sse ? { message: "The engine died" } : "The engine died" });
  if (!fault) ending.forEach(write);
  // As vLLM does, even after an error.
  response.end(sse ? "data: [DONE]\n\n" : "");
  return true;
}
