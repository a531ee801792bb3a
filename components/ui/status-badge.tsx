import { Ban, Check, Clock, LoaderCircle, Pause, TriangleAlert, X } from "lucide-react";
import type { JobStatus } from "@/lib/core/jobs/progress";
import { Badge } from "./badge";

const STATUSES = {
  queued: { tone: "neutral", icon: <Clock />, children: "Queued" },
  running: { tone: "info", icon: <LoaderCircle className="motion-safe:animate-spin" />, children: "Running" },
  paused: { tone: "warning", icon: <Pause />, children: "Paused" },
  completed: { tone: "success", icon: <Check />, children: "Completed" },
  incomplete: { tone: "warning", icon: <TriangleAlert />, children: "Incomplete" },
  failed: { tone: "danger", icon: <X />, children: "Failed" },
  cancelled: { tone: "neutral", icon: <Ban />, children: "Cancelled" },
} as const;

export function StatusBadge({ status }: { status: JobStatus | "incomplete" }) {
  return <Badge {...STATUSES[status]} />;
}
