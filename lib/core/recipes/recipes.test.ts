import { expect, test } from "vitest";
import { parse } from "yaml";
import { stageConfig, stageYaml } from "./axolotl-config";
import { checkRecipe } from "./check-recipe";
import { billionsOf } from "./memory";
import { PRESETS } from "./presets";
import { trainingRecipe } from "./recipe";

const data = { type: "set", id: "any" };
const PATHS = { baseModel: "/base", trainFile: "t.jsonl", outputDir: "out", preparedDir: "prepared" };
const recipeOf = (stage = {}, resources = {}, name = "org/Model-7B-Instruct") =>
  trainingRecipe.parse({
    base: { type: "hub", name },
    stages: [{ kind: "chat", data, ...stage }],
    resources,
  });
const ofPreset = ({ base, stages, resources }) =>
  trainingRecipe.parse({ base, resources, stages: stages.map((stage) => ({ ...stage, data })) });
const refusalsOf = (...given) =>
  checkRecipe(recipeOf(...given)).refusals.map(({ field, message }) => `${field}: ${message}`);

test.each(Object.entries(PRESETS))("the preset %s has neither refusal nor warning", (_, preset) => {
  expect(checkRecipe(ofPreset(preset))).toMatchObject({ refusals: [], warnings: [] });
});

test("the paper's presets have its epochs, batches and GPUs", () => {
  const summary = (name) => {
    const recipe = ofPreset(PRESETS[name]);
    return checkRecipe(recipe).stages.map(({ effectiveBatch }, index) => {
      const config = stageConfig(recipe, index, PATHS);
      const batch = [config.micro_batch_size, config.gradient_accumulation_steps, effectiveBatch];
      return [config.datasets[0].type, config.num_epochs, ...batch, config.bf16];
    });
  };
  expect(summary("v1")).toEqual([["completion", 1, 1, 16, 256, false]]);
  expect(summary("v2")).toEqual([
    ["completion", 5, 4, 1, 32, true],
    ["chat_template", 5, 4, 1, 32, true],
  ]);
  expect(summary("v3")).toEqual([["chat_template", 3, 16, 1, 64, true]]);
});

test("on processors it has neither half precision nor LoRA kernels, and never drops a long row", () => {
  const stage = { maxSteps: 80, warmupSteps: 5, sequenceLength: 64 };
  const config = stageConfig(recipeOf(stage, { gpusPerNode: 0 }), 0, PATHS);
  expect(config).toMatchObject({
    ...{ bf16: false, fp16: false, lora_mlp_kernel: false, lora_target_linear: true },
    ...{ max_steps: 80, warmup_steps: 5, pad_to_sequence_len: false, excess_length_strategy: "raise" },
  });
  expect(config).not.toHaveProperty("warmup_ratio");
});

test.each([
  ["weight_decya: 0.1", 'Did you mean "weight_decay"?'],
  ["learning_rate: 0.1", 'follows from the field "Learning rate"'],
  ["batch_size: 4", 'follows from the field "Batch per GPU"'],
  ["plugins: [x.y]", "would run code"],
  ["trust_remote_code: true", "would run code"],
  ["wandb_project: x", "would send data out"],
  ["hub_model_id: a/b", "would send data out"],
  ["deepspeed: /tmp/zero.json", 'follows from the field "Sharding"'],
  ["fsdp_version: 1", 'follows from the field "Sharding"'],
  ["val_set_size: 0.1", 'follows from the field "Data"'],
  ["streaming: true", 'follows from the field "Data"'],
  ["flash_attention: true", "replaced by attn_implementation"],
  ["save_strategy: no", "is set by MilBench"],
  ["constructor: 1", "is not a setting"],
  ["weight_decay: -1", "weight_decay must be a number from 0 to 1."],
  ["weight_decay: !!python/object/apply:os.system [ls]", "weight_decay must be"],
  ["special_tokens: {pad: x}", "special_tokens must be a map of"],
  ["excess_length_strategy: truncate", "loses its end of turn"],
  ["save_steps: 5\nsaves_per_epoch: 2", "not both"],
  ["eval_steps: 5\nevals_per_epoch: 2", "not both"],
  ["fsdp_config: {offload_params: true}", "needs FSDP"],
  ["rl_beta: 0.1", "needs a DPO stage"],
  ["weight_decay: 0.1\nweight_decay: 0.2", "not valid YAML"],
  ["weight_decay=0.1", "one setting a line"],
  ["a: &a [1]\nb: *a", "not valid YAML"],
])("the further settings %j are refused", (extra, message) => {
  expect(refusalsOf({ extra })).toEqual([expect.stringContaining(message)]);
});

test.each([
  [{ kind: "dpo", packing: true }, {}, "stages.0.packing"],
  [{ kind: "dpo", method: "qlora" }, { gpusPerNode: 2, sharding: "fsdp" }, "stages.0.method"],
  [{ method: "qlora" }, { gpusPerNode: 0 }, "stages.0.method"],
  [{ warmupSteps: 5, extra: "warmup_ratio: 0.1" }, {}, "stages.0.extra"],
  [{ warmupSteps: 5, maxSteps: 5 }, {}, "stages.0.warmupSteps"],
  [{ method: "full", extra: "load_in_8bit: true" }, {}, "stages.0.extra"],
  [{ extra: "bf16: true" }, { gpuGeneration: "volta" }, "stages.0.extra"],
  [{ extra: "attn_implementation: flash_attention_2" }, { gpuGeneration: "volta" }, "stages.0.extra"],
  [{}, { sharding: "deepspeed-2" }, "resources.sharding"],
])("%j on %j is refused at %s", (stage, resources, field) => {
  expect(refusalsOf(stage, resources)).toEqual([expect.stringContaining(`${field}: `)]);
});

test("allowed settings replace the defaults that they conflict with, however they were pasted", () => {
  const extra =
    "# Mine\r\nsaves_per_epoch: 2\r\nadam_epsilon: 1e-8\r\nlora_target_modules:\r\n  - q_proj\r\nweight_decay:\r\nbf16: False\r\n";
  const text = stageYaml(recipeOf({ extra }), 0, { ...PATHS, baseModel: "/a\nplugins: [x]" });
  const config = parse(text, { version: "1.1" });
  expect(config).toMatchObject({ saves_per_epoch: 2, lora_target_modules: ["q_proj"], bf16: false });
  for (const key of ["save_steps", "lora_target_linear", "weight_decay", "plugins"])
    expect(config).not.toHaveProperty(key);
  expect(text).toContain("adam_epsilon: 1.0e-8\n");
});

test("memory is estimated from the name, and a warning comes only where the model is unlikely to fit", () => {
  const names = [
    "a/Llama-2-7b-hf",
    "a/Mixtral-8x7B-v0.1",
    "a/SmolLM2-135M",
    "a/Qwen2.5-0.5B",
    "a/gpt2",
    "a/m-4bit",
  ];
  expect(names.map((name) => billionsOf({ type: "hub", name }))).toEqual([
    7,
    56,
    0.135,
    0.5,
    undefined,
    undefined,
  ]);
  const fits = (method, resources) =>
    checkRecipe(recipeOf({ method, learningRate: 0.00002 }, resources)).warnings.length === 0;
  expect(["full", "lora", "qlora"].map((method) => fits(method, { gpuMemoryGb: 24 }))).toEqual([
    false,
    true,
    true,
  ]);
  expect(["lora", "qlora"].map((method) => fits(method, { gpuMemoryGb: 12 }))).toEqual([false, true]);
  expect(
    ["none", "fsdp"].map((sharding) => fits("full", { gpuMemoryGb: 24, gpusPerNode: 8, sharding })),
  ).toEqual([false, true]);
});
