import type { LlamaModel, Token } from "node-llama-cpp";
import { RequestError } from "./request-error";

// Byte-level vocabularies spell printable bytes as themselves, and number the others from U+0100.
const UNPRINTABLE_BYTES = Array.from({ length: 256 }, (_, byte) => byte).filter(
  (byte) => byte <= 0x20 || (byte >= 0x7f && byte <= 0xa0) || byte === 0xad,
);

/** As llama.cpp does: special tokens in the text are recognised, and the model's own are added on request. */
export function tokenize(model: LlamaModel, text: string, addSpecial: boolean): Token[] {
  const tokens = model.tokenize(text, true);
  const { bos, shouldPrependBosToken } = model.tokens;
  // Many chat templates write the opening token themselves.
  return addSpecial && shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
}

export function promptTokens(model: LlamaModel, prompt: string | number[]): Token[] {
  const tokens = typeof prompt === "string" ? tokenize(model, prompt, true) : (prompt as Token[]);
  if (tokens.length === 0) throw new RequestError("The prompt is empty.");
  const { length } = model.fileInfo.metadata.tokenizer.ggml.tokens;
  if (tokens.some((id) => id >= length)) throw new RequestError("The prompt contains invalid tokens.");
  return tokens;
}

/**
 * The bytes of one token; none for a control token. The library's detokenizer cannot serve: it drops
 * the space before punctuation for some vocabularies, and destroys a token that is part of a character.
 */
export function tokenBytes(model: LlamaModel, id: Token): Buffer {
  const vocabulary = model.fileInfo.metadata.tokenizer.ggml;
  const spelling = vocabulary.tokens[id] ?? "";
  const { control, unused, userDefined, byte } = model.getTokenAttributes(id);
  if (control || unused) return Buffer.alloc(0);
  if (userDefined) return Buffer.from(spelling);
  if (byte) return Buffer.from(spelling.slice("<0x".length, -1), "hex");
  if (vocabulary.model !== "gpt2") return Buffer.from(spelling.replaceAll("▁", " "));
  const codes = Array.from(spelling, (letter) => letter.charCodeAt(0));
  return Buffer.from(codes.map((code) => UNPRINTABLE_BYTES[code - 256] ?? code));
}
