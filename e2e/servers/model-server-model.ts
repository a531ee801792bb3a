import { crc32 } from "node:zlib";
import type { ChatMessage, Prompt, TopToken } from "@/lib/core/inference/model";

/** Ways to override the test model. A chat prompt arrives as `promptText` spells it. */
export interface Behaviour {
  /** The most probable first token, without its leading space. */
  answer?: (prompt: string, model: string) => string;
  /** The whole list of first tokens, best first. "" is end of text, "\uFFFD" part of a character. */
  topTokens?: (prompt: string, model: string) => TopToken[];
  /** The text generated when more than one token is allowed. */
  reply?: (prompt: string, model: string) => string;
}

export const START = "<s>";
const LABELS = ["A", "B", "C", "D"];
const FILLERS = "the of and to in is that it for on with as was by at from this or".split(" ");
const TOKEN = /<\/?(?:s|think)>| ?[A-Za-z]+| ?\S|\s/gu;

export function promptText(prompt: Prompt, prefill = true): string {
  if (typeof prompt === "string") return prompt;
  const turns = prompt.map(({ role, content }: ChatMessage) => `[${role}]\n${content}`).join("\n");
  return prefill && prompt.at(-1)?.role === "assistant" ? turns : `${turns}\n[assistant]`;
}

/** The letter that the test model gives by default. */
export function expectedAnswer(prompt: Prompt): string {
  return LABELS[crc32(promptText(prompt)) % LABELS.length]!;
}

export function expectedTopTokens(prompt: Prompt): TopToken[] {
  return candidatesFor(expectedAnswer(prompt));
}

/** The default log-likelihood of a continuation that starts a new word. */
export function expectedLogprob(context: Prompt, continuation: string): number {
  const text = promptText(context);
  const scored = new TestModel({}, "").scoreTokens(pieces(text + continuation));
  return scored.slice(pieces(text.trimEnd()).length).reduce((sum, { logprob }) => sum + logprob, 0);
}

const candidateLists = new Map<string, TopToken[]>();

function candidatesFor(answer: string): TopToken[] {
  let list = candidateLists.get(answer);
  if (!list) {
    const words = [...new Set([answer, ...LABELS, ...FILLERS])];
    list = words.map((word, rank) => ({ token: ` ${word}`, logprob: -0.5 - rank }));
    candidateLists.set(answer, list);
  }
  return list;
}

export function pieces(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

const vocabulary = ["", START];
const ids = new Map(vocabulary.map((piece, id) => [piece, id]));

export function idOf(piece: string): number {
  if (!ids.has(piece)) ids.set(piece, vocabulary.push(piece) - 1);
  return ids.get(piece)!;
}

export function pieceOf(id: number): string {
  return vocabulary[id] ?? ` token${id}`;
}

export function knownPieces(): string[] {
  return vocabulary;
}

export interface ScoredToken extends TopToken {
  top: TopToken[];
}

export class TestModel {
  constructor(
    private readonly behaviour: Behaviour,
    private readonly name: string,
  ) {}

  next(prompt: string, hash = crc32(prompt)): TopToken[] {
    const { topTokens, answer } = this.behaviour;
    return (
      topTokens?.(prompt, this.name) ??
      candidatesFor(answer?.(prompt, this.name) ?? LABELS[hash % LABELS.length]!)
    );
  }

  reply(prompt: string): string {
    return this.behaviour.reply?.(prompt, this.name) ?? this.next(prompt)[0]!.token;
  }

  /** Each token given those before it. One leading start token is no part of the text; a second is. */
  scoreTokens(tokens: string[]): ScoredToken[] {
    let [text, hash] = ["", 0];
    return tokens.map((token, place) => {
      const top = this.next(text, hash);
      if (place > 0 || token !== START) [text, hash] = [text + token, crc32(token, hash)];
      return { token, top, logprob: logprobAmong(top, token) };
    });
  }
}

export function logprobAmong(top: TopToken[], token: string): number {
  return top.find((candidate) => candidate.token === token)?.logprob ?? -25 - (crc32(token) % 40) / 8;
}
