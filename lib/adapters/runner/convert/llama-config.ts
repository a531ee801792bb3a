import { z } from "zod";
import { gguf, type Metadata } from "./gguf-file";
import { parseJson, readOptionalText, unsupported } from "./model-folder";

const size = z
  .int()
  .positive()
  .max(2 ** 31);
const positive = z.number().positive();

const identity = z.object({
  model_type: z.string().optional(),
  architectures: z.array(z.string()).nullish(),
  quantization_config: z.unknown().optional(),
});

const rope = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: positive.optional(),
  partial_rotary_factor: positive.optional(),
  factor: positive.default(1),
  low_freq_factor: positive.default(1),
  high_freq_factor: positive.default(4),
  original_max_position_embeddings: size.optional(),
});

// The defaults are those of LlamaConfig in transformers.
const settings = z
  .object({
    vocab_size: size.max(2 ** 21),
    hidden_size: size,
    intermediate_size: size,
    num_hidden_layers: size.max(1024),
    num_attention_heads: size,
    num_key_value_heads: size.nullish(),
    head_dim: size.max(2 ** 16).nullish(),
    max_position_embeddings: size.default(2048),
    rms_norm_eps: positive.default(1e-6),
    hidden_act: z.string().default("silu"),
    tie_word_embeddings: z.boolean().default(false),
    rope_theta: positive.default(10_000),
    partial_rotary_factor: positive.default(1),
    rope_scaling: rope.nullish(),
    rope_parameters: rope.nullish(),
  })
  .transform(({ rope_scaling, rope_parameters, rope_theta, partial_rotary_factor, ...config }) => {
    const given = rope_scaling ?? rope_parameters ?? rope.parse({});
    return {
      ...config,
      num_key_value_heads: config.num_key_value_heads ?? config.num_attention_heads,
      head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
      rope: {
        ...given,
        rope_type: given.rope_type ?? given.type ?? "default",
        rope_theta: given.rope_theta ?? rope_parameters?.rope_theta ?? rope_theta,
        partial_rotary_factor: given.partial_rotary_factor ?? partial_rotary_factor,
      },
    };
  });

export type LlamaConfig = z.infer<typeof settings>;

export async function readLlamaConfig(folder: string): Promise<LlamaConfig> {
  const text = await readOptionalText(folder, "config.json");
  const { model_type, architectures, quantization_config } = parseJson("config.json", text, identity);
  const architecture = architectures?.[0] ?? (model_type === "llama" ? "LlamaForCausalLM" : model_type);
  if (architecture?.toLowerCase() !== "llamaforcausallm") {
    throw unsupported(`its architecture is ${architecture ?? "not stated"}, and only Llama is converted`);
  }
  if (quantization_config) throw unsupported("its weights are quantised");

  const config = parseJson("config.json", text, settings);
  const { rope_type, partial_rotary_factor } = config.rope;
  if (config.hidden_act !== "silu") throw unsupported(`its activation is ${config.hidden_act}, not silu`);
  if (!["default", "linear", "llama3"].includes(rope_type))
    throw unsupported(`it uses ${rope_type} RoPE scaling`);
  if (partial_rotary_factor !== 1) throw unsupported("it rotates only part of each attention head");
  return config;
}

export function configMetadata(config: LlamaConfig): Metadata {
  const { rope_theta, rope_type, factor } = config.rope;
  return {
    "general.architecture": gguf.text("llama"),
    "llama.vocab_size": gguf.count(config.vocab_size),
    "llama.context_length": gguf.count(config.max_position_embeddings),
    "llama.embedding_length": gguf.count(config.hidden_size),
    "llama.feed_forward_length": gguf.count(config.intermediate_size),
    "llama.block_count": gguf.count(config.num_hidden_layers),
    "llama.attention.head_count": gguf.count(config.num_attention_heads),
    "llama.attention.head_count_kv": gguf.count(config.num_key_value_heads),
    "llama.attention.key_length": gguf.count(config.head_dim),
    "llama.attention.value_length": gguf.count(config.head_dim),
    "llama.attention.layer_norm_rms_epsilon": gguf.real(config.rms_norm_eps),
    "llama.rope.dimension_count": gguf.count(config.head_dim),
    "llama.rope.freq_base": gguf.real(rope_theta),
    ...(rope_type === "linear" && {
      "llama.rope.scaling.type": gguf.text("linear"),
      "llama.rope.scaling.factor": gguf.real(factor),
    }),
  };
}

/** Llama 3's scaling, as a divisor per frequency: slow ones are stretched, fast ones kept, the rest blended. */
export function ropeDivisors({ rope, head_dim, max_position_embeddings }: LlamaConfig): Float32Array {
  const trainedLength = rope.original_max_position_embeddings ?? max_position_embeddings;
  return Float32Array.from({ length: head_dim / 2 }, (_, pair) => {
    const turns = trainedLength / (2 * Math.PI * rope.rope_theta ** ((2 * pair) / head_dim));
    const position = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    const kept = Math.min(1, Math.max(0, position));
    return 1 / (kept + (1 - kept) / rope.factor);
  });
}
