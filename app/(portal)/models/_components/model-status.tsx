import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { ModelSummary } from "@/lib/features/models/schemas";

const STATUSES: Record<ModelSummary["status"], [Tone, string]> = {
  ready: ["success", "Ready"],
  unprobed: ["neutral", "Not loaded yet"],
  degraded: ["warning", "Replica missing"],
  unreachable: ["danger", "Not answering"],
  displaced: ["warning", "Other weights served"],
  "not-served": ["neutral", "Not being served"],
  archived: ["neutral", "Archived"],
};

export function ModelStatus({ status }: { status: ModelSummary["status"] }) {
  const [tone, label] = STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}
