import { type BaseModel, type Resources, resources, type Stage, stage } from "./recipe";

export type StageSettings = Omit<Stage, "data">;

export interface Preset {
  label: string;
  description: string;
  base: Extract<BaseModel, { type: "hub" }>;
  stages: StageSettings[];
  resources: Resources;
}

const settings = stage.omit({ data: true });

export const stageWith = (given: Partial<StageSettings> & Pick<Stage, "kind">): StageSettings =>
  settings.parse(given);

const hub = (name: string) => ({ type: "hub", name }) as const;
const FULL = { method: "full", learningRate: 0.00002, packing: true } as const;
const V2 = { ...FULL, epochs: 5, microBatch: 4, sequenceLength: 4096 } as const;
const ADAPTER = { kind: "chat", epochs: 3, microBatch: 2, accumulation: 8 } as const;
const INSTRUCT = hub("mistralai/Mistral-7B-Instruct-v0.3");
const EIGHT = { gpusPerNode: 8, cpusPerNode: 32, sharding: "deepspeed-2" } as const;

/** The paper states the models, epochs, batches and GPUs. The other values are MilBench's. */
export const PRESETS = {
  lora: {
    label: "LoRA",
    description: "Trains a small adapter on conversations. It needs one GPU, and is the place to start.",
    base: INSTRUCT,
    stages: [stageWith(ADAPTER)],
    resources: resources.parse({}),
  },
  qlora: {
    label: "QLoRA",
    description: "LoRA on weights held in 4 bits, for a model that would not otherwise fit.",
    base: INSTRUCT,
    stages: [stageWith({ ...ADAPTER, method: "qlora" })],
    resources: resources.parse({ gpuMemoryGb: 24 }),
  },
  dpo: {
    label: "DPO from chat votes",
    description: "Teaches a chat model to prefer the replies that testers chose or corrected.",
    base: INSTRUCT,
    stages: [stageWith({ kind: "dpo", accumulation: 8, learningRate: 0.000005 })],
    resources: resources.parse({ minutes: 120 }),
  },
  v1: {
    label: "Paper v1",
    description: "One epoch of continued pretraining on a corpus, on 16 V100s.",
    base: hub("togethercomputer/RedPajama-INCITE-Base-3B-v1"),
    stages: [stageWith({ ...FULL, kind: "pretraining", accumulation: 16, packing: false })],
    resources: resources.parse({
      ...EIGHT,
      nodes: 2,
      gpuGeneration: "volta",
      gpuMemoryGb: 32,
      minutes: 1440,
    }),
  },
  v2: {
    label: "Paper v2",
    description: "Continued pretraining on a corpus, and then instruction tuning on Alpaca, on 8 A40s.",
    base: hub("meta-llama/Llama-2-7b-hf"),
    stages: [stageWith({ ...V2, kind: "pretraining" }), stageWith({ ...V2, kind: "alpaca" })],
    resources: resources.parse({ ...EIGHT, gpuMemoryGb: 48, minutes: 720 }),
  },
  v3: {
    label: "Paper v3",
    description:
      "One stage on a training set that mixes synthetic pairs and general conversations 5:3, on 4 A100s.",
    base: hub("mistralai/Mistral-7B-v0.1"),
    stages: [stageWith({ ...FULL, kind: "chat", chatTemplate: "plain", epochs: 3, microBatch: 16 })],
    resources: resources.parse({ ...EIGHT, gpusPerNode: 4, minutes: 2160 }),
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
