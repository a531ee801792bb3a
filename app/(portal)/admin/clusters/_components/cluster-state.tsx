import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { ClusterLimits } from "@/lib/core/slurm/settings";
import { counted } from "@/lib/core/text/numbers";
import type { ClusterChoice } from "@/lib/features/clusters/schemas";

const STATES: Record<ClusterChoice["state"], [Tone, string]> = {
  "no-ssh": ["neutral", "No SSH"],
  unconfirmed: ["warning", "Fingerprint not confirmed"],
  untested: ["neutral", "Not tested yet"],
  connected: ["success", "Connected"],
  unreachable: ["danger", "Unreachable"],
  "needs-sign-in": ["warning", "Needs sign-in"],
  "host-key": ["danger", "Host key changed"],
};

export function ClusterState({ state }: Pick<ClusterChoice, "state">) {
  const [tone, label] = STATES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

export function describeLimits({ maxNodes, gpusPerNode, gpuMemoryGb, maxHours }: ClusterLimits): string {
  const gpus = gpusPerNode
    ? `${counted(gpusPerNode, "GPU")}${gpuMemoryGb ? ` of ${gpuMemoryGb} GB` : ""}`
    : "no GPUs";
  return `${counted(maxNodes, "node")} with ${gpus}, for ${counted(maxHours, "hour")}`;
}
