"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { OwnJob } from "@/app/(portal)/_components/own-job";
import { downloadData } from "@/app/(portal)/tasks/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import type { TaskSummary } from "@/lib/features/tasks/schemas";

export function DataBadge({ task: { data, problem } }: { task: TaskSummary }) {
  if (problem) return <Badge tone="danger">Does not load</Badge>;
  if (data === "ready") return <Badge tone="success">Ready</Badge>;
  return data === "hub" ? (
    <Badge>Downloads on first use</Badge>
  ) : (
    <Badge tone="warning">Needs its data</Badge>
  );
}

export function DownloadNow({ name, variant }: { name: string; variant: "ghost" | "secondary" }) {
  const router = useRouter();
  const [job, setJob] = useState<{ id: string; ended?: boolean }>();
  return (
    <div className={job ? "w-full min-w-64 space-y-2 text-left" : ""}>
      {job && (
        <OwnJob
          id={job.id}
          onEnd={() => {
            setJob({ id: job.id, ended: true });
            router.refresh();
          }}
        />
      )}
      {(!job || job.ended) && (
        <ActionButton
          variant={variant}
          size={variant === "ghost" ? "sm" : "md"}
          action={() => downloadData({ name })}
          onSuccess={({ jobId }) => (jobId ? setJob({ id: jobId }) : router.refresh())}
        >
          Download now
        </ActionButton>
      )}
    </div>
  );
}
