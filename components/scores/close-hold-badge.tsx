import { Lock } from "lucide-react";
import { Badge } from "@/components/ui/badge";

export function CloseHoldBadge() {
  return <Badge icon={<Lock />}>Close-hold</Badge>;
}
