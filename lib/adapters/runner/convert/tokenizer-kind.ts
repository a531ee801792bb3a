import { z } from "zod";
import { unsupported } from "./model-folder";

const step = z.looseObject({
  type: z.string(),
  individual_digits: z.boolean().optional(),
  use_regex: z.boolean().optional(),
  add_prefix_space: z.boolean().optional(),
  pattern: z.object({ Regex: z.string().optional(), String: z.string().optional() }).loose().optional(),
});

/** tokenizer.json. Loose, because the whole of it goes on to the reference tokenizer. */
export const tokenizerFile = z.looseObject({
  normalizer: step.extend({ normalizers: z.array(step).optional() }).nullish(),
  pre_tokenizer: step.extend({ pretokenizers: z.array(step).optional() }).nullish(),
  added_tokens: z.array(
    z.looseObject({ id: z.int().nonnegative(), content: z.string(), special: z.boolean() }),
  ),
  model: z.looseObject({
    type: z.string().optional(),
    byte_fallback: z.boolean().optional(),
    vocab: z.union([z.record(z.string(), z.int().nonnegative()), z.array(z.unknown())]),
    merges: z
      .array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))]))
      .default([]),
  }),
});

export type TokenizerFile = z.infer<typeof tokenizerFile>;

const llama3Split = (digits: string) =>
  String.raw`Split (?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** A GGUF file names its way of splitting text instead of describing it: these are llama.cpp's names. */
const BYTE_LEVEL_NAMES = new Map([
  ["ByteLevel words", "gpt-2"],
  ["Digits singly, ByteLevel words", "smollm"],
  [`${llama3Split(String.raw`\p{N}{1,3}`)}, ByteLevel`, "llama-bpe"],
  [`${llama3Split(String.raw`\p{N}`)}, ByteLevel`, "qwen2"],
]);

/** The tokenizer of llama.cpp that does the same as this one. */
export function tokenizerKind({ normalizer, pre_tokenizer, model }: TokenizerFile) {
  if (model.type !== "BPE" || Array.isArray(model.vocab))
    throw unsupported("its tokenizer is not of the BPE kind");
  const steps = [
    ...(normalizer ? (normalizer.normalizers ?? [normalizer]) : []),
    ...(pre_tokenizer ? (pre_tokenizer.pretokenizers ?? [pre_tokenizer]) : []),
  ];
  const recipe = steps.map(describe).join(", ");
  const isSentencePiece = model.byte_fallback && ["Prepend, Replace", "Metaspace"].includes(recipe);
  const pre = isSentencePiece ? "default" : BYTE_LEVEL_NAMES.get(recipe);
  if (!pre) throw unsupported("its tokenizer splits text in a way that the converter does not know");
  return { model: isSentencePiece ? "llama" : "gpt2", pre, vocab: model.vocab };
}

function describe({
  type,
  individual_digits,
  use_regex,
  add_prefix_space,
  pattern,
}: z.infer<typeof step>): string {
  const traits = [
    individual_digits && "singly",
    type === "ByteLevel" && use_regex !== false && "words",
    type === "ByteLevel" && add_prefix_space && "prefixed",
    type === "Split" && pattern?.Regex,
  ];
  return [type, ...traits].filter(Boolean).join(" ");
}
