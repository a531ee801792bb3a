import type { FurtherSettings } from "./allowed-settings";
import { precisionOf } from "./hardware";
import type { BaseModel, Resources, Stage } from "./recipe";

/** From the field, or else from a name such as "Llama-2-7b", "Mixtral-8x7B" or "SmolLM2-135M". */
export function billionsOf(base: BaseModel): number | undefined {
  if (base.billions || base.type === "trained") return base.billions;
  const name = (base.type === "hub" ? base.name : base.path)
    .split("/")
    .findLast((part) => /\d[bm]/i.test(part));
  const [, experts = 1, size, unit] =
    name?.match(/(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i) ?? [];
  return unit ? (Number(experts) * Number(size)) / (unit.toLowerCase() === "m" ? 1000 : 1) : undefined;
}

/** Bytes for each parameter, on each GPU. The sharded shares are those of Rajbhandari et al., 2020. */
function bytesPerParameter(stage: Stage, resources: Resources, further: FurtherSettings): number {
  const { sharding, nodes, gpusPerNode } = resources;
  const width = precisionOf(stage, resources, further) === "fp32" ? 4 : 2;
  const sharesOfState = sharding === "none" ? 1 : nodes * gpusPerNode;
  const sharesOfWeights = sharding === "deepspeed-2" ? 1 : sharesOfState;
  if (stage.method !== "full") {
    const frozen = stage.method === "qlora" ? 0.6 : further.load_in_8bit ? 1.1 : width;
    return frozen / sharesOfWeights + (0.006 * stage.loraRank) / sharesOfState;
  }
  // Gradients and Adam's two moments; under sharding, with an fp32 copy of the weights.
  const state = sharding === "none" ? 3 * width : 16 - width;
  const copies = stage.kind === "dpo" ? 2 : 1;
  return (copies * width) / sharesOfWeights + state / sharesOfState;
}

const LOGIT_BYTES = 8 * 64_000;
const RUNTIME_GB = 1.5;

/** A rough figure for each GPU, for a transformer of Llama's proportions. */
export function estimateMemoryGb(
  billions: number,
  stage: Stage,
  resources: Resources,
  further: FurtherSettings,
) {
  const scale = Math.cbrt(billions / 7);
  const [layers, hidden] = [32 * scale, 4096 * scale];
  // A layer's activations take about 34 bytes a unit (Korthikanti et al., 2022); a checkpoint takes 2.
  const perToken = hidden * (further.gradient_checkpointing === false ? 34 * layers : 2 * layers + 34);
  const tokens = stage.microBatch * stage.sequenceLength * (stage.kind === "dpo" ? 2 : 1);
  const activations = (tokens * (perToken + LOGIT_BYTES)) / 1e9;
  return Math.ceil(billions * bytesPerParameter(stage, resources, further) + activations + RUNTIME_GB);
}
