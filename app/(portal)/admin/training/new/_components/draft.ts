import { billionsOf } from "@/lib/core/recipes/memory";
import type { Preset, StageSettings } from "@/lib/core/recipes/presets";
import type { BaseModel, Resources, StageData } from "@/lib/core/recipes/recipe";
import type { ClusterLimits } from "@/lib/core/slurm/settings";
import type { ClusterChoice } from "@/lib/features/clusters/schemas";
import type { DataChoice, TrainedModel } from "@/lib/features/recipes/schemas";
import type { TrainingRequest } from "@/lib/features/training/schemas";

export interface Choices {
  clusters: ClusterChoice[];
  data: DataChoice[];
  trained: TrainedModel[];
  models: { id: string; name: string }[];
  boards: { id: string; name: string }[];
}

/** Numbers are held as they were typed. */
type Typed<Values> = {
  [Key in keyof Values]-?: NonNullable<Values[Key]> extends number ? string : Values[Key];
};

export type StageDraft = Typed<StageSettings> & { data: StageData | undefined };

export interface Draft {
  name: string;
  clusterId: string;
  board: string;
  parent: string;
  base: { type: BaseModel["type"]; name: string; path: string; modelId: string; billions: string };
  stages: StageDraft[];
  resources: Typed<Resources>;
}

const OPTIONAL = { stage: ["maxSteps", "warmupSteps"], resources: ["memoryGb"] };
const NOT_NUMBERS = [
  "kind",
  "data",
  "method",
  "packing",
  "chatTemplate",
  "extra",
  "gpuGeneration",
  "sharding",
];

function typed<Values extends object>(values: Values, optional: string[]): Typed<Values> {
  const texts = Object.entries(values).map(([key, value]) => [
    key,
    typeof value === "number" ? String(value) : value,
  ]);
  return Object.fromEntries([...optional.map((key) => [key, ""]), ...texts]);
}

/** A number that must be given and is not becomes NaN, which is refused: no default stands in unseen. */
function untyped(values: object, optional: string[]) {
  const entries = Object.entries(values).flatMap(([key, value]) => {
    if (NOT_NUMBERS.includes(key)) return [[key, value]];
    if (value.trim()) return [[key, Number(value)]];
    return optional.includes(key) ? [] : [[key, Number.NaN]];
  });
  return Object.fromEntries(entries);
}

export const stageDraft = (settings: StageSettings, data?: StageData): StageDraft => ({
  ...typed(settings, OPTIONAL.stage),
  data,
});

const baseDraft = (base: BaseModel) => ({
  name: "",
  path: "",
  modelId: "",
  ...base,
  billions: `${base.billions ?? ""}`,
});

/** Resources within a cluster's limits, and with its GPUs. */
export function fitted(resources: Draft["resources"], limits: ClusterLimits): Draft["resources"] {
  const atMost = (text: string, limit: number) => (Number(text) > limit ? String(limit) : text);
  const gpusPerNode = atMost(resources.gpusPerNode, limits.gpusPerNode);
  const nodes = gpusPerNode === "0" ? "1" : atMost(resources.nodes, limits.maxNodes);
  return {
    ...{ ...resources, nodes, gpusPerNode },
    minutes: atMost(resources.minutes, limits.maxHours * 60),
    gpuMemoryGb: String(limits.gpuMemoryGb ?? resources.gpuMemoryGb),
    gpuGeneration: limits.modernGpus ? "ampere" : "volta",
    sharding: Number(nodes) * Number(gpusPerNode) < 2 ? "none" : resources.sharding,
  };
}

export function draftOfPreset({ base, stages, resources }: Preset, limits: ClusterLimits) {
  return {
    base: baseDraft(base),
    stages: stages.map((stage) => stageDraft(stage)),
    resources: fitted(typed(resources, OPTIONAL.resources), limits),
  };
}

export function draftOfRequest({ clusterId, board = "", parent = "", recipe }: TrainingRequest): Draft {
  return {
    ...{ name: "", clusterId, board, parent, base: baseDraft(recipe.base) },
    stages: recipe.stages.map(({ data, ...settings }) => stageDraft(settings, data)),
    resources: typed(recipe.resources, OPTIONAL.resources),
  };
}

/** It is not checked yet. */
export function requestOf({
  name,
  clusterId,
  board,
  parent,
  base,
  stages,
  resources,
}: Draft): TrainingRequest {
  const { type, billions } = base;
  const source = { hub: { name: base.name }, path: { path: base.path }, trained: { modelId: base.modelId } }[
    type
  ];
  return {
    ...{ name, clusterId, byHand: false },
    board: board || undefined,
    parent: (type !== "trained" && parent) || undefined,
    recipe: {
      base: { type, ...source, ...untyped({ billions }, ["billions"]) },
      stages: stages.map((stage) => untyped(stage, OPTIONAL.stage)),
      resources: untyped(resources, OPTIONAL.resources),
    },
  };
}

export const sizeFromName = (draft: Draft) =>
  billionsOf({ ...requestOf(draft).recipe.base, billions: undefined });

export const keyOf = (data?: StageData) =>
  data ? `${data.id} ${data.type === "set" ? "" : data.version}` : "";
