import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import { STATE_LABELS, type TrainingState } from "@/lib/features/training/schemas";

const TONES: Partial<Record<TrainingState, Tone>> = {
  queued: "neutral",
  cancelled: "neutral",
  "by-hand": "warning",
  unreachable: "warning",
  unknown: "warning",
  finished: "success",
  failed: "danger",
};

export function StateBadge({ state }: { state: TrainingState }) {
  return <Badge tone={TONES[state] ?? "info"}>{STATE_LABELS[state]}</Badge>;
}
