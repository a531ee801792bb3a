import { GGMLQuantizationType } from "@huggingface/gguf";
import type { GgufTensor } from "./gguf-file";
import { type LlamaConfig, ropeDivisors } from "./llama-config";
import { damaged, unsupported } from "./model-folder";
import { readRange, type StoredTensor } from "./safetensors";

type Place = [source: string, target: string, shape: number[]];

const CHUNK_BYTES = 8 * 2 ** 20;

const NUMBER_FORMATS = new Map([
  ["F32", { type: GGMLQuantizationType.F32, width: 4, widen: (chunk: Uint8Array) => chunk }],
  ["F16", { type: GGMLQuantizationType.F16, width: 2, widen: widenFloat16 }],
  ["BF16", { type: GGMLQuantizationType.BF16, width: 2, widen: widenBfloat16 }],
]);

/** The tensors of the GGUF file. Every stored tensor must have a place, so that none is silently dropped. */
export function llamaTensors(
  config: LlamaConfig,
  stored: Map<string, StoredTensor>,
  float32: boolean,
): GgufTensor[] {
  const places = layout(config, !config.tie_word_embeddings || stored.has("lm_head.weight"));
  const known = new Set(places.map(([source]) => `${source}.weight`));
  const stray = [...stored.keys()].find((name) => !known.has(name) && !name.endsWith("rotary_emb.inv_freq"));
  if (stray) throw unsupported(`its tensor ${stray} is not part of the Llama that its config.json describes`);

  const tensors = places.map(([source, target, shape]): GgufTensor => {
    const tensor = stored.get(`${source}.weight`);
    if (!tensor) throw damaged(`tensor ${source}.weight`, "is missing");
    const format = NUMBER_FORMATS.get(tensor.dtype);
    if (!format) throw unsupported(`its weights are stored as ${tensor.dtype}`);
    const values = shape.reduce((product, length) => product * length);
    if (String(tensor.shape) !== String(shape) || tensor.bytes !== values * format.width) {
      throw damaged(`tensor ${source}.weight`, "does not have the size that config.json gives");
    }
    // llama.cpp takes the norms in float32 only.
    const isWidened = float32 || shape.length === 1;
    const isRotated = /attn_[qk]$/.test(target);
    const rowBytes = config.hidden_size * format.width;
    const chunkBytes = isRotated ? config.head_dim * rowBytes : CHUNK_BYTES;
    return {
      name: `${target}.weight`,
      shape,
      type: isWidened ? GGMLQuantizationType.F32 : format.type,
      bytes: isWidened ? values * 4 : tensor.bytes,
      async *content() {
        for (let done = 0; done < tensor.bytes; done += chunkBytes) {
          const read = await readRange(
            tensor.file,
            tensor.start + done,
            Math.min(chunkBytes, tensor.bytes - done),
          );
          const chunk = isRotated ? interleaveHalves(read, rowBytes) : read;
          yield isWidened ? format.widen(chunk) : chunk;
        }
      },
    };
  });
  return config.rope.rope_type === "llama3" ? [ropeTensor(config), ...tensors] : tensors;
}

function layout(config: LlamaConfig, hasOwnOutput: boolean): Place[] {
  const { hidden_size: hidden, intermediate_size: inner, vocab_size: vocabulary } = config;
  const queries = config.num_attention_heads * config.head_dim;
  const keys = config.num_key_value_heads * config.head_dim;
  const block: Place[] = [
    ["input_layernorm", "attn_norm", [hidden]],
    ["self_attn.q_proj", "attn_q", [queries, hidden]],
    ["self_attn.k_proj", "attn_k", [keys, hidden]],
    ["self_attn.v_proj", "attn_v", [keys, hidden]],
    ["self_attn.o_proj", "attn_output", [hidden, queries]],
    ["post_attention_layernorm", "ffn_norm", [hidden]],
    ["mlp.gate_proj", "ffn_gate", [inner, hidden]],
    ["mlp.up_proj", "ffn_up", [inner, hidden]],
    ["mlp.down_proj", "ffn_down", [hidden, inner]],
  ];
  const places: Place[] = [["model.embed_tokens", "token_embd", [vocabulary, hidden]]];
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    for (const [source, target, shape] of block) {
      places.push([`model.layers.${layer}.${source}`, `blk.${layer}.${target}`, shape]);
    }
  }
  places.push(["model.norm", "output_norm", [hidden]]);
  if (hasOwnOutput) places.push(["lm_head", "output", [vocabulary, hidden]]);
  return places;
}

function ropeTensor(config: LlamaConfig): GgufTensor {
  const divisors = ropeDivisors(config);
  return {
    name: "rope_freqs.weight",
    shape: [divisors.length],
    type: GGMLQuantizationType.F32,
    bytes: divisors.byteLength,
    async *content() {
      yield new Uint8Array(divisors.buffer);
    },
  };
}

/** transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours. */
function interleaveHalves(head: Uint8Array, rowBytes: number): Uint8Array {
  const result = new Uint8Array(head.length);
  const half = head.length / 2;
  for (let at = 0; at < half; at += rowBytes) {
    result.set(head.subarray(at, at + rowBytes), 2 * at);
    result.set(head.subarray(half + at, half + at + rowBytes), 2 * at + rowBytes);
  }
  return result;
}

function widenBfloat16(chunk: Uint8Array): Uint8Array {
  const narrow = new Uint16Array(chunk.buffer);
  const wide = new Uint32Array(narrow.length);
  for (let index = 0; index < narrow.length; index++) wide[index] = (narrow[index] as number) << 16;
  return new Uint8Array(wide.buffer);
}

let float16Values: Float32Array | undefined;

function widenFloat16(chunk: Uint8Array): Uint8Array {
  float16Values ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => float16Value(bits));
  const narrow = new Uint16Array(chunk.buffer);
  const wide = new Float32Array(narrow.length);
  for (let index = 0; index < narrow.length; index++)
    wide[index] = float16Values[narrow[index] as number] as number;
  return new Uint8Array(wide.buffer);
}

function float16Value(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}
