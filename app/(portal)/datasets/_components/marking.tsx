import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Badge } from "@/components/ui/badge";

export function Marking({ closeHold }: { closeHold: boolean }) {
  return closeHold ? <CloseHoldBadge /> : <Badge tone="info">Public</Badge>;
}
