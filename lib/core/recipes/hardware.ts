import type { FurtherSettings } from "./allowed-settings";
import { leavesAdapter, type Resources, type Stage } from "./recipe";

export const usesDeepSpeed = ({ sharding }: Resources) => sharding.startsWith("deepspeed");

/** Whether it has bf16 and flash attention. */
export const isAmpere = ({ gpusPerNode, gpuGeneration }: Resources) =>
  gpusPerNode > 0 && gpuGeneration === "ampere";

export function precisionOf(stage: Stage, resources: Resources, { bf16, fp16 }: FurtherSettings) {
  if (bf16 ?? (isAmpere(resources) && !fp16)) return "bf16";
  // Axolotl holds fp16 weights as fp16, and only DeepSpeed keeps the fp32 copy that training them needs.
  const fp16Works = resources.gpusPerNode > 0 && (leavesAdapter(stage) || usesDeepSpeed(resources));
  return (fp16 ?? fp16Works) ? "fp16" : "fp32";
}

/** Inline, because Axolotl's own samples are fetched from the internet. */
function deepSpeed(stage: 2 | 3) {
  return {
    zero_optimization: {
      stage,
      overlap_comm: true,
      contiguous_gradients: true,
      ...(stage === 3 && { stage3_gather_16bit_weights_on_model_save: true }),
    },
    bf16: { enabled: "auto" },
    fp16: { enabled: "auto" },
    gradient_accumulation_steps: "auto",
    gradient_clipping: "auto",
    train_batch_size: "auto",
    train_micro_batch_size_per_gpu: "auto",
  };
}

function shardingSettings({ sharding }: Resources, further: FurtherSettings) {
  if (sharding === "none") return {};
  if (sharding !== "fsdp") return { deepspeed: deepSpeed(sharding === "deepspeed-2" ? 2 : 3) };
  const wrapping = { auto_wrap_policy: "TRANSFORMER_BASED_WRAP", reshard_after_forward: true };
  return {
    fsdp_version: 2,
    fsdp_config: { ...wrapping, state_dict_type: "FULL_STATE_DICT", ...further.fsdp_config },
  };
}

const LORA_KERNELS = ["lora_mlp_kernel", "lora_qkv_kernel", "lora_o_kernel", "lora_embedding_kernel"];

export function hardwareSettings(stage: Stage, resources: Resources, further: FurtherSettings) {
  const precision = precisionOf(stage, resources, further);
  // Axolotl turns these on by itself, and they fail without a GPU.
  const kernelsOff = leavesAdapter(stage) && !isAmpere(resources) ? LORA_KERNELS : [];
  return {
    bf16: precision === "bf16",
    fp16: precision === "fp16",
    // Packed rows under sdpa in bf16 can give a loss of 0.
    attn_implementation:
      stage.packing && isAmpere(resources) && precision !== "fp32" ? "flash_attention_2" : "sdpa",
    gradient_checkpointing: resources.gpusPerNode > 0,
    ...Object.fromEntries(kernelsOff.map((key) => [key, false])),
    ...shardingSettings(resources, further),
  };
}
