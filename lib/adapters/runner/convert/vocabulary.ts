import { Tokenizer } from "@huggingface/tokenizers";
import { z } from "zod";
import {
  TOKENIZER_CHECK_KEY,
  TOKENIZER_SAMPLE,
  type TokenizerCheck,
} from "@/lib/adapters/runner/tokenizer-check";
import { gguf, type Metadata } from "./gguf-file";
import { damaged, readJsonFile, readOptionalText } from "./model-folder";
import { type TokenizerFile, tokenizerFile, tokenizerKind } from "./tokenizer-kind";

const TOKEN_TYPE = { normal: 1, control: 3, added: 4, unused: 5, byte: 6 };

const namedToken = z.union([
  z.string(),
  z.object({ content: z.string() }).transform((token) => token.content),
]);
const namedTemplates = z
  .array(z.object({ name: z.string(), template: z.string() }))
  .transform((templates) => templates.find(({ name }) => name === "default")?.template);

const tokenizerSettings = z
  .object({
    bos_token: namedToken.nullish(),
    eos_token: namedToken.nullish(),
    unk_token: namedToken.nullish(),
    add_bos_token: z.boolean().nullish(),
    chat_template: z.union([z.string(), namedTemplates]).nullish(),
  })
  .default({});

const tokenIds = z.union([z.int().transform((id) => [id]), z.array(z.int())]).nullish();
const statedIds = z.object({ bos_token_id: tokenIds, eos_token_id: tokenIds }).default({});

/** The tokenizer and chat template of a model folder, as GGUF metadata. */
export async function vocabularyMetadata(folder: string, size: number): Promise<Metadata> {
  const file = await readJsonFile(folder, "tokenizer.json", tokenizerFile);
  const settings = {
    ...(await readJsonFile(folder, "special_tokens_map.json", tokenizerSettings)),
    ...(await readJsonFile(folder, "tokenizer_config.json", tokenizerSettings)),
  };
  const stated = {
    ...(await readJsonFile(folder, "config.json", statedIds)),
    ...(await readJsonFile(folder, "generation_config.json", statedIds)),
  };
  const template = (await readOptionalText(folder, "chat_template.jinja")) ?? settings.chat_template;
  const { model, pre, vocab } = tokenizerKind(file);
  const { tokens, types } = listTokens(file, vocab, size);

  const idsOf = (text?: string | null, others?: number[] | null) => {
    const ids = [text ? tokens.indexOf(text) : -1, ...(others ?? [])];
    return [...new Set(ids.filter((id) => tokens[id] !== undefined))];
  };
  const [bos] = idsOf(settings.bos_token, stated.bos_token_id);
  const [eos, endOfTurn, endOfMessage] = idsOf(settings.eos_token, stated.eos_token_id);
  const reference = new Tokenizer(file, {});
  const addsBos = settings.add_bos_token ?? reference.encode("a").ids[0] === bos;
  const text = `${TOKENIZER_SAMPLE}${settings.eos_token ?? ""}\nNext turn`;
  const check: TokenizerCheck = { text, tokens: reference.encode(text, { add_special_tokens: false }).ids };

  return {
    "tokenizer.ggml.model": gguf.text(model),
    "tokenizer.ggml.pre": gguf.text(pre),
    "tokenizer.ggml.tokens": gguf.texts(tokens),
    "tokenizer.ggml.token_type": gguf.integers(types),
    ...(model === "gpt2"
      ? { "tokenizer.ggml.merges": gguf.texts(file.model.merges) }
      : { "tokenizer.ggml.scores": gguf.reals(mergeScores(tokens, file.model.merges)) }),
    "tokenizer.ggml.bos_token_id": gguf.count(bos),
    "tokenizer.ggml.eos_token_id": gguf.count(eos),
    "tokenizer.ggml.eot_token_id": gguf.count(endOfTurn),
    "tokenizer.ggml.eom_token_id": gguf.count(endOfMessage),
    "tokenizer.ggml.unknown_token_id": gguf.count(idsOf(settings.unk_token)[0]),
    "tokenizer.ggml.add_bos_token": gguf.flag(addsBos),
    "tokenizer.chat_template": gguf.text(template ?? undefined),
    [TOKENIZER_CHECK_KEY.join(".")]: gguf.text(JSON.stringify(check)),
  };
}

function listTokens({ model, added_tokens }: TokenizerFile, vocab: Record<string, number>, size: number) {
  // Embeddings are often padded beyond the last token.
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPE.unused);
  const place = (id: number, text: string, type: number) => {
    tokens[id] = text;
    types[id] = type;
  };
  for (const [text, id] of Object.entries(vocab)) {
    if (id >= size) throw damaged("tokenizer.json", "has more tokens than config.json allows");
    place(
      id,
      text,
      model.byte_fallback && /^<0x[0-9A-F]{2}>$/.test(text) ? TOKEN_TYPE.byte : TOKEN_TYPE.normal,
    );
  }
  // A padding token is often added without an embedding; the model can neither read nor write it.
  for (const { id, content, special } of added_tokens.filter((token) => token.id < size)) {
    place(id, content, special ? TOKEN_TYPE.control : TOKEN_TYPE.added);
  }
  return { tokens, types };
}

/** llama.cpp's SentencePiece joins the pair with the highest score first, so earlier merges score higher. */
function mergeScores(tokens: string[], merges: string[]): number[] {
  const ranks = new Map(merges.map((merge, rank) => [merge.replace(" ", ""), rank] as const).reverse());
  return tokens.map((token) => -(ranks.get(token) ?? merges.length));
}
