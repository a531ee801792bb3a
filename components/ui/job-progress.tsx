"use client";

import { ProgressBar } from "@tremor/react";
import type { ActionResult } from "@/lib/core/action-result";
import { describeProgress, isLive, type JobProgress } from "@/lib/core/jobs/progress";
import { ActionButton } from "./action-button";
import { Callout } from "./callout";
import { StatusBadge } from "./status-badge";
import { useJobEvents } from "./use-job-events";

interface JobProgressViewProps {
  progress?: JobProgress;
  refusal?: string;
  reconnecting?: boolean;
}

/** For a page that calls useJobEvents itself, because it wants more of each event. */
export function JobProgressView({ progress, refusal, reconnecting }: JobProgressViewProps) {
  if (refusal) return <Callout tone="danger">{refusal}</Callout>;
  const share = progress?.status === "completed" ? 1 : progress?.total ? progress.done / progress.total : 0;
  const percent = Math.min(100, Math.floor(share * 100));
  const stage = progress && isLive(progress.status) && progress.stage;
  return (
    <div className="space-y-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <span role="status" className="flex items-center gap-3 font-medium text-strong">
          <StatusBadge status={progress?.status ?? "queued"} />
          {reconnecting ? "Reconnecting to the portal…" : stage}
        </span>
        <span className="ml-auto text-muted tabular-nums">{progress && describeProgress(progress)}</span>
      </div>
      <ProgressBar
        role="progressbar"
        aria-label="Progress"
        aria-valuenow={percent}
        value={percent}
        showAnimation
      />
      {progress?.message && (
        <Callout tone={progress.status === "failed" ? "danger" : "warning"}>{progress.message}</Callout>
      )}
    </div>
  );
}

interface LiveJobProgressProps {
  /** An event route, such as `/api/v1/jobs/ID/events`. */
  url: string;
  onEnd?: (progress: JobProgress) => void;
  /** Offered while the job lasts. */
  cancel?: () => Promise<ActionResult<unknown>>;
}

export function LiveJobProgress({ url, onEnd, cancel }: LiveJobProgressProps) {
  const { event, refusal, reconnecting } = useJobEvents(url, ({ progress }) => onEnd?.(progress));
  return (
    <div className="space-y-2.5">
      <JobProgressView progress={event?.progress} refusal={refusal} reconnecting={reconnecting} />
      {cancel && event && !refusal && isLive(event.progress.status) && (
        <ActionButton variant="secondary" size="sm" action={cancel}>
          Cancel
        </ActionButton>
      )}
    </div>
  );
}
