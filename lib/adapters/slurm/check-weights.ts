import { invalidField, Refusal } from "@/lib/core/errors";
import { FIND_WEIGHTS } from "@/lib/core/slurm/find-weights";
import { setUp } from "@/lib/core/slurm/header";
import { isPath } from "@/lib/core/slurm/settings";
import { sh } from "@/lib/core/slurm/shell";
import type { SshTarget } from "@/lib/platform/ssh";
import { run } from "./commands";

/** Refuses weights that a job would not find, before it has waited in the queue. */
export async function checkWeights(
  target: SshTarget,
  reference: string,
  signal?: AbortSignal,
): Promise<void> {
  const { settings } = target;
  // The preamble may say where the Hub's cache is.
  const script = `${isPath(reference) ? "" : setUp(settings)}
${FIND_WEIGHTS}
${sh`folder=$(find_weights ${reference})`}
echo
if [ ! -d "$folder" ]; then echo absent
elif has_weights "$folder"; then echo found
elif [ -f "$folder/adapter_config.json" ]; then echo adapter
else echo other; fi`;
  const { code, stdout } = await run(target, script, { signal });
  if (code !== 0) {
    throw new Refusal("conflict", "The cluster's preamble failed. An administrator can test it to see why.");
  }
  const verdict = stdout.trim().split("\n").pop();
  if (verdict === "found" || (!isPath(reference) && settings.reachesHub)) return;
  const problem =
    verdict === "adapter"
      ? "holds only an adapter. Give the folder of the merged model"
      : verdict === "other"
        ? "lacks config.json or model*.safetensors. Other formats are refused, because they can hold code"
        : isPath(reference)
          ? "is not a folder that the cluster's account can read. Check the path"
          : "is not in the cluster's Hugging Face cache, and its jobs cannot download. Copy the model there, and give its path";
  throw invalidField("weights", `${reference} ${problem}.`);
}
