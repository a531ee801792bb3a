"use client";

import { cancelJob } from "@/app/(portal)/actions";
import { LiveJobProgress } from "@/components/ui/job-progress";
import type { JobProgress } from "@/lib/core/jobs/progress";

/** The progress of a job that this user started, and a way to cancel it. */
export function OwnJob({ id, onEnd }: { id: string; onEnd: (progress: JobProgress) => void }) {
  return <LiveJobProgress url={`/api/v1/jobs/${id}/events`} onEnd={onEnd} cancel={() => cancelJob({ id })} />;
}
