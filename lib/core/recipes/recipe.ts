import { z } from "zod";
import { wholeNumber } from "@/lib/core/input-rules";
import { figure } from "@/lib/core/text/numbers";

export const STAGE_KINDS = ["pretraining", "chat", "alpaca", "dpo"] as const;
export const METHODS = ["full", "lora", "qlora"] as const;
const CHAT_TEMPLATES = ["model", "plain"] as const;
export const SHARDINGS = ["none", "deepspeed-2", "deepspeed-3", "fsdp"] as const;
const GPU_GENERATIONS = ["ampere", "volta"] as const;
export const MAX_STAGES = 4;

function positive(most: number) {
  const error = `Enter a number above 0, and at most ${figure(most)}.`;
  return z.number({ error }).positive(error).max(most, error);
}

const billions = positive(2000)
  .optional()
  .describe("Its size, for the memory estimate; or else from its name");

export const baseModel = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("hub"),
    name: z
      .string()
      .trim()
      .max(200)
      .regex(/^\w[\w.-]*\/\w[\w.-]*$/, "Enter a Hub name, such as mistralai/Mistral-7B-v0.1."),
    billions,
  }),
  z.strictObject({
    type: z.literal("path"),
    path: z
      .string()
      .trim()
      .max(1000)
      .regex(/^\/\P{C}+$/u, "Enter the folder's full path on the cluster, starting with a slash."),
    billions,
  }),
  z.strictObject({ type: z.literal("trained"), modelId: z.uuid("Choose a model."), billions }),
]);

export const stageData = z.discriminatedUnion(
  "type",
  [
    z.strictObject({
      type: z.literal("set"),
      id: z.string().min(1, "Choose the data.").max(100).describe("A training set's id or name"),
    }),
    z.strictObject({ type: z.literal("preferences"), id: z.uuid(), version: wholeNumber(1, 1_000_000) }),
  ],
  { error: "Choose the data." },
);

export const stage = z.strictObject({
  kind: z.enum(STAGE_KINDS),
  data: stageData,
  method: z.enum(METHODS).default("lora"),
  epochs: positive(1000).default(1),
  maxSteps: wholeNumber(1, 10_000_000).optional().describe("Train for this many steps, whatever the epochs"),
  microBatch: wholeNumber(1, 1024).default(1).describe("Rows at once on each GPU"),
  accumulation: wholeNumber(1, 4096).default(1),
  learningRate: positive(0.1).default(0.0002),
  warmupSteps: wholeNumber(0, 1_000_000).optional().describe("By default, 3% of the steps"),
  sequenceLength: wholeNumber(16, 1_048_576).default(2048),
  packing: z.boolean().default(false),
  loraRank: wholeNumber(1, 1024).default(16),
  loraAlpha: wholeNumber(1, 4096).default(32),
  chatTemplate: z
    .enum(CHAT_TEMPLATES)
    .default("model")
    .describe("The model's own, or MilBench's for a base model that has none"),
  seed: wholeNumber(0, 999_999_999).default(42),
  extra: z.string().max(10_000).default("").describe("Further Axolotl settings, as YAML"),
});

export const resources = z.strictObject({
  nodes: wholeNumber(1, 256).default(1),
  gpusPerNode: wholeNumber(0, 16).default(1).describe("0 trains on processors"),
  gpuMemoryGb: positive(1000).default(80),
  gpuGeneration: z
    .enum(GPU_GENERATIONS)
    .default("ampere")
    .describe("volta: before Ampere, such as V100 or T4"),
  sharding: z.enum(SHARDINGS).default("none"),
  cpusPerNode: wholeNumber(1, 512).default(8),
  memoryGb: wholeNumber(1, 16_384).optional().describe("Of each node; by default, the cluster's own rule"),
  minutes: wholeNumber(1, 43_200).default(240).describe("The time limit"),
});

export const trainingRecipe = z.strictObject({
  base: baseModel,
  stages: z.array(stage).min(1, "Add a stage.").max(MAX_STAGES),
  resources: resources.prefault({}),
});

export type BaseModel = z.infer<typeof baseModel>;
export type StageData = z.infer<typeof stageData>;
export type Stage = z.infer<typeof stage>;
export type Resources = z.infer<typeof resources>;
export type TrainingRecipe = z.infer<typeof trainingRecipe>;

export const STAGE_LABELS: Record<Stage["kind"], string> = {
  pretraining: "Continued pretraining",
  chat: "Chat",
  alpaca: "Alpaca instructions",
  dpo: "DPO",
};
export const METHOD_LABELS: Record<Stage["method"], string> = {
  full: "Full fine-tune",
  lora: "LoRA",
  qlora: "QLoRA",
};

/** Such a stage leaves an adapter, which must be merged before the next stage or serving. */
export const leavesAdapter = ({ method }: Stage) => method !== "full";

export const effectiveBatch = ({ microBatch, accumulation }: Stage, { nodes, gpusPerNode }: Resources) =>
  microBatch * accumulation * nodes * Math.max(gpusPerNode, 1);
