import { z } from "zod";

const flag = z.boolean({ error: "true or false" });
const count = (least: number) => {
  const error = `a whole number from ${least}`;
  return z.int({ error }).min(least, error);
};
const between = (least: number, most: number) => {
  const error = `a number from ${least} to ${most}`;
  return z.number({ error }).min(least, error).max(most, error);
};
const oneOf = <const Names extends [string, ...string[]]>(...names: Names) =>
  z.enum(names, { error: `one of ${names.join(", ")}` });
const listOf = (pattern: RegExp, error: string) =>
  z.array(z.string({ error }).regex(pattern, error), { error }).min(1, error);

const TOKEN = /^\P{C}{1,100}$/u;
const MODULE = /^[\w.]{1,100}$/;
const modules = listOf(MODULE, "a list of module names, such as [q_proj, v_proj]");
const token = z.string({ error: "a token in quotes" }).regex(TOKEN, "a token in quotes");

/** All that may be typed as further settings. None names a file, runs code or reaches the network. */
export const ALLOWED_SETTINGS = {
  optimizer: oneOf(
    "adamw_torch_fused",
    "adamw_torch",
    "adamw_bnb_8bit",
    "paged_adamw_8bit",
    "adafactor",
    "sgd",
  ),
  lr_scheduler: oneOf("cosine", "linear", "constant", "constant_with_warmup"),
  cosine_min_lr_ratio: between(0, 1),
  warmup_ratio: between(0, 1),
  weight_decay: between(0, 1),
  adam_beta1: between(0, 1),
  adam_beta2: between(0, 1),
  adam_epsilon: between(0, 1),
  max_grad_norm: between(0, 1000),
  neftune_noise_alpha: between(0, 100),
  gradient_checkpointing: flag,
  attn_implementation: oneOf("sdpa", "eager", "flash_attention_2", "flex_attention"),
  bf16: flag,
  fp16: flag,
  tf32: flag,
  load_in_8bit: flag,
  lora_dropout: between(0, 0.9),
  lora_target_modules: modules,
  lora_modules_to_save: modules,
  peft_use_dora: flag,
  peft_use_rslora: flag,
  rl_beta: between(0.001, 10),
  train_on_inputs: flag,
  pad_to_sequence_len: flag,
  excess_length_strategy: z.enum(["raise", "drop"], {
    error: "raise or drop, since a row that is cut short loses its end of turn",
  }),
  eot_tokens: listOf(TOKEN, 'a list of tokens, such as ["<end_of_turn>"]'),
  special_tokens: z
    .strictObject(
      { pad_token: token, eos_token: token, bos_token: token, unk_token: token },
      { error: "a map of pad_token, eos_token, bos_token or unk_token" },
    )
    .partial(),
  fsdp_config: z
    .strictObject(
      {
        transformer_layer_cls_to_wrap: z.string().regex(MODULE, "a class name"),
        offload_params: flag,
        reshard_after_forward: flag,
      },
      { error: "a map of transformer_layer_cls_to_wrap, offload_params or reshard_after_forward" },
    )
    .partial(),
  save_steps: count(1),
  saves_per_epoch: count(1),
  save_total_limit: count(2),
  eval_steps: count(1),
  evals_per_epoch: count(1),
  eval_batch_size: count(1),
  logging_steps: count(1),
  loss_watchdog_threshold: between(0, 1000),
  loss_watchdog_patience: count(1),
  ddp_timeout: count(1),
};

export type FurtherSettings = {
  [Key in keyof typeof ALLOWED_SETTINGS]?: z.infer<(typeof ALLOWED_SETTINGS)[Key]>;
};

const FIELDS = {
  "Base model from": "base_model tokenizer_config",
  Kind: "rl",
  Data: "datasets test_datasets val_set_size pretraining_dataset streaming",
  Method: "adapter load_in_4bit",
  Epochs: "num_epochs",
  Steps: "max_steps",
  "Batch per GPU": "micro_batch_size batch_size",
  "Accumulation steps": "gradient_accumulation_steps",
  "Learning rate": "learning_rate",
  "Warm-up steps": "warmup_steps",
  "Sequence length": "sequence_len",
  "Sample packing": "sample_packing eval_sample_packing",
  "LoRA rank": "lora_r",
  "LoRA alpha": "lora_alpha",
  "Chat template": "chat_template chat_template_jinja",
  Seed: "seed",
  Sharding: "deepspeed fsdp fsdp_version",
  "Processors per node": "dataset_num_proc",
};

const REASONS = {
  ...Object.fromEntries(
    Object.entries(FIELDS).map(([label, keys]) => [`follows from the field "${label}"`, keys]),
  ),
  "would run code that nobody has reviewed": "plugins trust_remote_code trainer_cls tokenizer_type",
  "would send data out of the cluster": `hub_model_id hub_strategy push_dataset_to_hub use_wandb wandb_project
    wandb_entity wandb_name wandb_mode wandb_watch wandb_log_model use_mlflow mlflow_tracking_uri use_comet`,
  "is set by MilBench, which needs it to follow and resume the job": `output_dir dataset_prepared_path
    auto_resume_from_checkpoints resume_from_checkpoint dynamic_checkpoint save_strategy eval_strategy`,
  "is on unless lora_target_modules is given": "lora_target_linear",
  "has been replaced by attn_implementation": "flash_attention sdp_attention xformers_attention",
};

/** Axolotl's keys that may not be typed, each with the reason. */
export const REFUSED_SETTINGS = new Map(
  Object.entries(REASONS).flatMap(([reason, keys]) => keys.split(/\s+/).map((key) => [key, reason] as const)),
);
