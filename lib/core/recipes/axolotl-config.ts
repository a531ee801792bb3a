import { stringify } from "yaml";
import { Refusal } from "@/lib/core/errors";
import type { FurtherSettings } from "./allowed-settings";
import { readFurtherSettings } from "./further-settings";
import { hardwareSettings } from "./hardware";
import { leavesAdapter, type Stage, type TrainingRecipe } from "./recipe";

export interface StagePaths {
  baseModel: string;
  trainFile: string;
  validationFile?: string;
  outputDir: string;
  preparedDir: string;
}

/** A reply ends with the model's own end token, so a base model learns to stop and needs no new tokens. */
const PLAIN_TEMPLATE = [
  "{{ bos_token }}{% for message in messages %}",
  "{{ '<|' + message['role'] + '|>\\n' + message['content'] }}",
  "{% if message['role'] == 'assistant' %}{{ eos_token }}{% endif %}{{ '\\n' }}",
  "{% endfor %}{% if add_generation_prompt %}{{ '<|assistant|>\\n' }}{% endif %}",
].join("");

const CONVERSATIONS = { type: "chat_template", roles_to_train: ["assistant"], train_on_eos: "turn" };

const LAYOUTS: Record<Stage["kind"], object> = {
  pretraining: { type: "completion" },
  chat: CONVERSATIONS,
  // As a chat template, Alpaca's layout is saved with the weights, and is served as it was trained.
  alpaca: CONVERSATIONS,
  dpo: {
    type: "chat_template.default",
    field_messages: "messages",
    field_chosen: "chosen",
    field_rejected: "rejected",
  },
};

function templateSettings({ kind, chatTemplate }: Stage) {
  if (kind === "pretraining") return {};
  if (kind === "alpaca") return { chat_template: "alpaca" };
  if (chatTemplate === "model") return { chat_template: "tokenizer_default" };
  return { chat_template: "jinja", chat_template_jinja: PLAIN_TEMPLATE };
}

function dataSettings(stage: Stage, { trainFile, validationFile }: StagePaths, further: FurtherSettings) {
  const dataset = (path: string) => [{ path, ds_type: "json", split: "train", ...LAYOUTS[stage.kind] }];
  return {
    ...(stage.kind === "dpo" && { rl: "dpo", rl_beta: 0.1 }),
    datasets: dataset(trainFile),
    ...(validationFile && { test_datasets: dataset(validationFile) }),
    // A fraction of all the steps.
    ...(validationFile && !further.evals_per_epoch && { eval_steps: 0.1 }),
    ...templateSettings(stage),
    sequence_len: stage.sequenceLength,
    // By default Axolotl leaves out a row that is too long.
    excess_length_strategy: "raise",
    sample_packing: stage.packing,
    ...(stage.packing && { eval_sample_packing: false }),
    pad_to_sequence_len: stage.packing,
  };
}

function adapterSettings({ method, loraRank, loraAlpha }: Stage, further: FurtherSettings) {
  return {
    adapter: method,
    ...(method === "qlora" && { load_in_4bit: true }),
    lora_r: loraRank,
    lora_alpha: loraAlpha,
    lora_dropout: 0,
    ...(!further.lora_target_modules && { lora_target_linear: true }),
  };
}

function scheduleSettings(stage: Stage, further: FurtherSettings) {
  return {
    num_epochs: stage.epochs,
    ...(stage.maxSteps && { max_steps: stage.maxSteps }),
    micro_batch_size: stage.microBatch,
    gradient_accumulation_steps: stage.accumulation,
    optimizer: "adamw_torch_fused",
    lr_scheduler: "cosine",
    learning_rate: stage.learningRate,
    ...(stage.warmupSteps === undefined ? { warmup_ratio: 0.03 } : { warmup_steps: stage.warmupSteps }),
    seed: stage.seed,
    logging_steps: 1,
    ...(!further.saves_per_epoch && { save_steps: 100 }),
    save_total_limit: 2,
    auto_resume_from_checkpoints: true,
    dynamic_checkpoint: { enabled: true, check_interval: 5 },
  };
}

/** The Axolotl configuration of one stage, counted from 0, of a recipe that `checkRecipe` accepts. */
export function stageConfig(
  recipe: TrainingRecipe,
  index: number,
  paths: StagePaths,
): Record<string, unknown> {
  const stage = recipe.stages[index];
  if (!stage) throw new Error(`The recipe has no stage ${index}.`);
  const { settings: further, problems } = readFurtherSettings(stage.extra);
  if (problems.length > 0) throw new Refusal("invalid", problems.join("\n"));
  const { fsdp_config: _merged, ...overrides } = further;
  return {
    base_model: paths.baseModel,
    output_dir: paths.outputDir,
    dataset_prepared_path: paths.preparedDir,
    // By default it takes every core of the node, whatever the job was given.
    dataset_num_proc: Math.min(recipe.resources.cpusPerNode, 16),
    ...dataSettings(stage, paths, further),
    ...(leavesAdapter(stage) && adapterSettings(stage, further)),
    ...scheduleSettings(stage, further),
    ...hardwareSettings(stage, recipe.resources, further),
    ...overrides,
  };
}

/** Python reads YAML 1.1, in which a bare `no` is false, and `1e-8` is text unless it has a point. */
export function stageYaml(recipe: TrainingRecipe, index: number, paths: StagePaths): string {
  const options = { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false } as const;
  return stringify(stageConfig(recipe, index, paths), options).replace(/^(\w+: \d)(e-\d+)$/gm, "$1.0$2");
}
