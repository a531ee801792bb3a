import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";

export interface TinyLlamaOptions {
  dtype?: "F32" | "F16" | "BF16" | "I8";
  config?: Record<string, unknown>;
  tokenizer?: Record<string, unknown>;
  sharded?: boolean;
  seed?: number;
  /** Changes the tensors' shapes, by name, before they are filled. */
  editShapes?: (shapes: Record<string, number[]>) => void;
}

const printable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
let shifted = 256;
const BYTE_TOKENS = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(printable(byte) ? byte : shifted++),
);

export const addedToken = (id: number, content: string) => ({
  id,
  content,
  special: true,
  single_word: false,
  lstrip: false,
  rstrip: false,
  normalized: false,
});

export const vocabularyOf = (tokens: string[]) => Object.fromEntries(tokens.map((token, id) => [token, id]));

/** Token ids 0 to 255 are the bytes. */
const TOKENIZER = {
  added_tokens: [addedToken(259, "<s>"), addedToken(260, "</s>")],
  normalizer: null,
  pre_tokenizer: { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true },
  post_processor: null,
  decoder: { type: "ByteLevel", add_prefix_space: false, trim_offsets: true },
  model: {
    type: "BPE",
    vocab: vocabularyOf([...BYTE_TOKENS, "Ġt", "12", "Ġ,"]),
    merges: ["Ġ t", "1 2", "Ġ ,"],
  },
};

/** The files of a two-layer Llama with made-up weights, which are the same numbers in every format. */
export function tinyLlama({ dtype = "F32", seed = 0, ...options }: TinyLlamaOptions = {}) {
  const config = {
    architectures: ["LlamaForCausalLM"],
    model_type: "llama",
    vocab_size: 288,
    hidden_size: 64,
    intermediate_size: 96,
    num_hidden_layers: 2,
    num_attention_heads: 4,
    num_key_value_heads: 2,
    max_position_embeddings: 256,
    tie_word_embeddings: false,
    ...options.config,
  };
  const shapes: Record<string, number[]> = {
    "model.embed_tokens.weight": [288, 64],
    "model.norm.weight": [64],
  };
  if (!config.tie_word_embeddings) shapes["lm_head.weight"] = [288, 64];
  for (const layer of ["model.layers.0", "model.layers.1"]) {
    Object.assign(shapes, {
      [`${layer}.input_layernorm.weight`]: [64],
      [`${layer}.post_attention_layernorm.weight`]: [64],
      [`${layer}.self_attn.q_proj.weight`]: [64, 64],
      [`${layer}.self_attn.k_proj.weight`]: [32, 64],
      [`${layer}.self_attn.v_proj.weight`]: [32, 64],
      [`${layer}.self_attn.o_proj.weight`]: [64, 64],
      [`${layer}.mlp.gate_proj.weight`]: [96, 64],
      [`${layer}.mlp.up_proj.weight`]: [96, 64],
      [`${layer}.mlp.down_proj.weight`]: [64, 96],
    });
  }
  options.editShapes?.(shapes);

  const names = Object.keys(shapes);
  const fileOf = (index: number) => (options.sharded ? `model-0000${(index % 2) + 1}-of-00002` : "model");
  const weight_map = Object.fromEntries(names.map((name, index) => [name, `${fileOf(index)}.safetensors`]));
  const files: Record<string, string | Buffer> = {
    "config.json": JSON.stringify(config),
    "tokenizer.json": JSON.stringify({ ...TOKENIZER, ...options.tokenizer }),
    "tokenizer_config.json": JSON.stringify({ bos_token: "<s>", eos_token: { content: "</s>" } }),
  };
  if (options.sharded) files["model.safetensors.index.json"] = JSON.stringify({ metadata: {}, weight_map });
  for (const file of new Set(Object.values(weight_map))) {
    files[file] = safetensors(
      Object.entries(shapes).filter(([name]) => weight_map[name] === file),
      dtype,
      seed,
    );
  }
  return files;
}

export async function writeFiles(folder: string, files: Record<string, string | Buffer | undefined>) {
  await mkdir(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    if (content !== undefined) await writeFile(path.join(folder, name), content);
  }
  return folder;
}

function safetensors(shapes: [string, number[]][], dtype: string, seed: number) {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let offset = 0;
  const contents = shapes.map(([name, shape]) => {
    const outputLength = shape.reduce((product, length) => product * length);
    const noise = createHash("shake128", { outputLength }).update(`${seed}${name}`).digest();
    const values = Float32Array.from(noise, (byte) => (byte - 128) / 512 + (shape.length === 1 ? 1 : 0));
    const content = encode(
      new Uint32Array(values.buffer).map((bits) => bits & 0xffff0000),
      dtype,
    );
    header[name] = { dtype, shape, data_offsets: [offset, offset + content.length] };
    offset += content.length;
    return content;
  });
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, ...contents]);
}

function encode(float32: Uint32Array, dtype: string) {
  const toFloat16 = (bits: number) =>
    bits && ((bits >>> 16) & 0x8000) | (((bits & 0x7fffffff) >>> 13) - (112 << 10));
  if (dtype === "F16") return Buffer.from(Uint16Array.from(float32, toFloat16).buffer);
  if (dtype === "BF16") return Buffer.from(Uint16Array.from(float32, (bits) => bits >>> 16).buffer);
  return Buffer.from(float32.buffer);
}
