import type { FurtherSettings } from "./allowed-settings";
import { type Conflict, conflictsOf } from "./conflicts";
import { readFurtherSettings } from "./further-settings";
import { billionsOf, estimateMemoryGb } from "./memory";
import { effectiveBatch, type Stage, type TrainingRecipe } from "./recipe";

/** `field` is a path in the recipe, such as "stages.0.extra". */
export interface Finding {
  field: string;
  message: string;
}

export interface RecipeCheck {
  refusals: Finding[];
  warnings: Finding[];
  /** The memory is for each GPU; null without GPUs, or if the model's size is unknown. */
  stages: { effectiveBatch: number; memoryGb: number | null }[];
}

const HIGH_FULL_RATE = 0.0001;

function remedies({ method, microBatch }: Stage, { resources }: TrainingRecipe): string {
  const several = resources.nodes * resources.gpusPerNode > 1;
  return [
    microBatch > 1 && "a smaller batch with more accumulation steps",
    "shorter sequences",
    several && ["none", "deepspeed-2"].includes(resources.sharding) && "ZeRO-3 or FSDP",
    { full: "LoRA", lora: "QLoRA", qlora: "larger GPUs" }[method],
  ]
    .filter(Boolean)
    .join(", or ");
}

function mayLackTemplate({ base, stages }: TrainingRecipe, index: number): boolean {
  const first = stages.findIndex(({ kind }) => kind !== "pretraining");
  const { kind, chatTemplate } = stages[index] as Stage;
  const looksRaw = base.type === "hub" && !/instruct|chat|-it\b/i.test(base.name);
  return index === first && kind !== "alpaca" && chatTemplate === "model" && looksRaw;
}

function doubtsOf(recipe: TrainingRecipe, index: number, further: FurtherSettings, memoryGb: number | null) {
  const stage = recipe.stages[index] as Stage;
  const { gpuMemoryGb } = recipe.resources;
  const doubts: (Conflict | false)[] = [
    (memoryGb ?? 0) > gpuMemoryGb && [
      "microBatch",
      `This is unlikely to fit: it needs about ${memoryGb} GB on each GPU, which has ${gpuMemoryGb}. Try ${remedies(stage, recipe)}.`,
    ],
    stage.method === "full" &&
      stage.learningRate > HIGH_FULL_RATE && [
        "learningRate",
        "This learning rate is high for a full fine-tune, where 0.00002 is usual.",
      ],
    mayLackTemplate(recipe, index) && [
      "chatTemplate",
      "By its name this may be a base model, which has no chat template of its own. If so, choose the plain one.",
    ],
    further.excess_length_strategy === "drop" && [
      "extra",
      "Rows longer than the sequence length will be left out. The job's log says how many.",
    ],
  ];
  return doubts.filter((doubt) => doubt !== false);
}

/** `validates` says of each stage whether its data has a validation split, where that is known. */
export function checkRecipe(recipe: TrainingRecipe, validates: (boolean | undefined)[] = []): RecipeCheck {
  const { resources } = recipe;
  const gpus = resources.nodes * resources.gpusPerNode;
  const billions = billionsOf(recipe.base);
  const check: RecipeCheck = { refusals: [], warnings: [], stages: [] };
  if (resources.sharding !== "none" && gpus < 2)
    check.refusals.push({ field: "resources.sharding", message: "Sharding needs two GPUs or more." });
  if (resources.nodes > 1 && gpus === 0)
    check.refusals.push({ field: "resources.nodes", message: "Without GPUs, training runs on one node." });
  for (const [index, stage] of recipe.stages.entries()) {
    const placed = ([name, message]: Conflict) => ({ field: `stages.${index}.${name}`, message });
    const { settings, problems } = readFurtherSettings(stage.extra);
    const memoryGb = billions && gpus > 0 ? estimateMemoryGb(billions, stage, resources, settings) : null;
    check.refusals.push(
      ...problems.map((problem) => placed(["extra", problem])),
      ...conflictsOf(stage, resources, settings, validates[index] ?? true).map(placed),
    );
    check.warnings.push(...doubtsOf(recipe, index, settings, memoryGb).map(placed));
    check.stages.push({ effectiveBatch: effectiveBatch(stage, resources), memoryGb });
  }
  return check;
}

/** Each field's messages, a line each. */
export function byField(findings: Finding[], prefix = ""): Record<string, string> {
  const fields: Record<string, string> = {};
  for (const { field, message } of findings)
    fields[prefix + field] = [fields[prefix + field], message].filter(Boolean).join("\n");
  return fields;
}
