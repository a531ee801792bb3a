import { Sparkles } from "lucide-react";
import { Badge } from "@/components/ui/badge";

export function GeneratedBadge() {
  return <Badge icon={<Sparkles />}>Generated</Badge>;
}
