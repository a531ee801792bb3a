import type { FurtherSettings } from "./allowed-settings";
import { isAmpere, usesDeepSpeed } from "./hardware";
import type { Resources, Stage } from "./recipe";

/** A field of the stage, and what is wrong with it. */
export type Conflict = [field: keyof Stage, message: string];

const ADAPTER_KEYS = /^(?:lora_|peft_|load_in_8bit)/;
const EVALUATION_KEYS = /^eval/;

/** Settings that Axolotl rejects together, or accepts and then ignores. */
export function conflictsOf(
  stage: Stage,
  resources: Resources,
  further: FurtherSettings,
  validates: boolean,
) {
  const { kind, method, packing } = stage;
  const given = Object.entries(further).flatMap(([key, value]) => (value === false ? [] : key));
  const both = (one: string, other: string): [boolean, ...Conflict] => [
    given.includes(one) && given.includes(other),
    "extra",
    `Give ${one} or ${other}, not both.`,
  ];
  const needs = (keys: RegExp, met: boolean, what: string): [boolean, ...Conflict] => {
    const key = given.find((key) => keys.test(key));
    return [Boolean(key) && !met, "extra", `${key} needs ${what}.`];
  };
  const hasGpu = resources.gpusPerNode > 0;
  const flash = further.attn_implementation === "flash_attention_2";
  const rules: [broken: boolean, ...Conflict][] = [
    [packing && kind === "dpo", "packing", "DPO cannot pack its rows. Turn packing off."],
    [method === "qlora" && !hasGpu, "method", "QLoRA needs a GPU. Choose LoRA."],
    [
      method === "qlora" && kind === "dpo" && resources.sharding === "fsdp",
      "method",
      "Axolotl cannot run DPO with QLoRA under FSDP. Choose LoRA, or other sharding.",
    ],
    [
      stage.warmupSteps !== undefined && stage.warmupSteps >= (stage.maxSteps ?? Number.POSITIVE_INFINITY),
      "warmupSteps",
      "The warm-up must be shorter than the training.",
    ],
    [
      stage.warmupSteps !== undefined && given.includes("warmup_ratio"),
      "extra",
      'Give warmup_ratio or the field "Warm-up steps", not both.',
    ],
    both("save_steps", "saves_per_epoch"),
    both("eval_steps", "evals_per_epoch"),
    both("bf16", "fp16"),
    needs(ADAPTER_KEYS, method !== "full", "the method LoRA or QLoRA"),
    needs(/^load_in_8bit/, method !== "qlora", "the method LoRA, since QLoRA loads in 4 bits"),
    needs(/^(?:load_in_8bit|fp16)/, hasGpu, "a GPU"),
    needs(/^fp16/, method !== "full" || usesDeepSpeed(resources), "DeepSpeed in a full fine-tune"),
    needs(/^(?:bf16|tf32)/, isAmpere(resources), "Ampere GPUs or later"),
    [flash && !isAmpere(resources), "extra", "flash_attention_2 needs Ampere GPUs or later."],
    needs(/^fsdp_config/, resources.sharding === "fsdp", "FSDP as the sharding"),
    needs(/^rl_beta/, kind === "dpo", "a DPO stage"),
    needs(/^(?:eot_tokens|train_on_inputs)/, kind === "chat" || kind === "alpaca", "a chat stage"),
    needs(EVALUATION_KEYS, validates, "data with a validation split"),
  ];
  return rules.flatMap(([broken, ...conflict]): Conflict[] => (broken ? [conflict] : []));
}
