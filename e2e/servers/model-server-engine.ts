import type { ChatMessage, TopToken } from "@/lib/core/inference/model";
import { type Behaviour, pieceOf, pieces, promptText, START, TestModel } from "./model-server-model";

export interface EngineOptions extends Behaviour {
  models?: string[];
  contextLength?: number;
  /** How many requests run at once; the rest queue. llama.cpp's dialect reports it. */
  slots?: number;
  /** Where chat reasoning appears: in its own field, in tags, or after a tag that ends the template. */
  thinking?: "field" | "tags" | "template";
  /** False for a server that returns no logprobs at all. */
  logprobs?: boolean;
  /** False for a server that silently leaves the prompt's logprobs out. */
  promptLogprobs?: boolean;
}

/** Thrown by a route to answer with an error. */
export class HttpError {
  constructor(
    readonly status: number,
    readonly body: unknown,
  ) {}
}

export type Routes = Record<string, (body: any) => unknown>;

export interface Run {
  text: string;
  reasoning?: string;
  finish: "length" | "stop";
  top: TopToken[];
}

export const REASONING = "Let me see.\n\nA is tempting.";

/** What all dialects share: the served models, their limits, and generation. */
export class Engine {
  readonly models: string[];
  readonly contextLength: number;
  /** Part of whatever the dialect reports about its weights. */
  revision = 1;

  constructor(readonly options: EngineOptions) {
    this.models = options.models ?? ["test-model"];
    this.contextLength = options.contextLength ?? 32_768;
  }

  /** An unknown name falls back to the first model: a dialect that refuses it checks `serves` first. */
  model(name: string): TestModel {
    return new TestModel(this.options, this.serves(name) ? name : this.models[0]!);
  }

  serves(name: string): boolean {
    return this.models.includes(name);
  }

  overflows(text: string, maxTokens: number): boolean {
    const room = this.contextLength - maxTokens - 1;
    return text.length > room && pieces(text).length > room;
  }

  template(messages: ChatMessage[], prefill = true): string {
    return promptText(messages, prefill) + (this.options.thinking === "template" ? "<think>\n" : "");
  }

  /** As on real servers, a stop string fires wherever it appears, reasoning included. */
  run(
    name: string,
    prompt: string,
    limits: { maxTokens: number; stop?: string | string[]; think?: boolean; keepStop?: boolean },
  ): Run {
    const model = this.model(name);
    const style = this.options.thinking;
    const thinks = style !== undefined && (limits.think || prompt.endsWith("<think>\n"));
    const top = thinks
      ? [{ token: "<think>", logprob: -0.01 }, ...model.next(prompt).slice(1)]
      : model.next(prompt);
    if (limits.maxTokens === 1 && !thinks) return { text: top[0]!.token, finish: "length", top };

    const opening = style === "template" ? "" : "<think>";
    const all = pieces((thinks ? `${opening}${REASONING}</think>\n\n` : "") + model.reply(prompt));
    let text = all.slice(0, limits.maxTokens).join("");
    let finish: Run["finish"] = all.length > limits.maxTokens ? "length" : "stop";
    for (const mark of [limits.stop ?? []].flat()) {
      const place = text.indexOf(mark);
      if (place >= 0) [text, finish] = [text.slice(0, place + (limits.keepStop ? mark.length : 0)), "stop"];
    }
    if (!thinks || style !== "field") return { text, finish, top };
    const [reasoning, answer = ""] = text.slice(opening.length).split("</think>");
    return { text: answer, reasoning, finish, top };
  }
}

/** A request's prompts as lists of tokens or as text. */
export function promptsOf(prompt: any): (string | number[])[] {
  return typeof prompt === "string" || typeof prompt[0] === "number" ? [prompt] : prompt;
}

export function textOf(prompt: string | number[]): string {
  const text = typeof prompt === "string" ? prompt : prompt.map(pieceOf).join("");
  return text.startsWith(START) ? text.slice(START.length) : text;
}
