import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import { isOver, type ServingSummary } from "@/lib/features/serving/schemas";

const STATUSES: Record<ServingSummary["status"], [Tone, string]> = {
  starting: ["info", "Starting"],
  ready: ["success", "Being served"],
  stopping: ["warning", "Stopping"],
  ended: ["neutral", "Ended"],
  failed: ["danger", "Failed"],
};

export function ServingStatus({ serving: { status, slurm } }: { serving: ServingSummary }) {
  if (slurm?.phase === "unreachable" && !isOver(status)) return <Badge tone="warning">Unreachable</Badge>;
  const [tone, label] = STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}
