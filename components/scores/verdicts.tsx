import { TriangleAlert } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Tooltip } from "@/components/ui/tooltip";
import { VERDICT_WORDING } from "@/lib/core/scoring/display";
import type { Verdict } from "@/lib/core/scoring/summary";

export function WarningBadge({ label, message }: { label: string; message: string }) {
  return (
    <Tooltip content={message}>
      <button type="button" className="rounded-md py-0.5">
        <Badge tone="warning" icon={<TriangleAlert />}>
          {label}
        </Badge>
      </button>
    </Tooltip>
  );
}

/** For a table's cell: a word each, with the sentence on hovering or focusing. */
export function VerdictBadges({ verdicts }: { verdicts: Verdict[] }) {
  return verdicts.map(({ kind, message }) => (
    <WarningBadge key={kind} label={VERDICT_WORDING[kind].label} message={message} />
  ));
}
