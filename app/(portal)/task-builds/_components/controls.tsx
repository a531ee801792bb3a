"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { cancelBuild, deleteBuild, resumeBuild } from "@/app/(portal)/task-builds/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { JobProgressView, LiveJobProgress } from "@/components/ui/job-progress";
import { isLive } from "@/lib/core/jobs/progress";
import type { BuildSummary } from "@/lib/features/task-building/schemas";
import { BUILDS } from "./links";

export function BuildProgress({ build: { id, progress } }: { build: BuildSummary }) {
  const router = useRouter();
  if (!isLive(progress.status)) return <JobProgressView progress={progress} />;
  return <LiveJobProgress url={`/api/v1/task-builds/${id}/events`} onEnd={() => router.refresh()} />;
}

export function BuildControls({ build: { id, name, progress } }: { build: BuildSummary }) {
  const router = useRouter();
  const live = isLive(progress.status);
  return (
    <>
      <ConfirmButton
        icon={<Trash2 />}
        title={`Delete ${name}?`}
        description="Its task, its questions and any drafts are deleted. Its documents stay reserved."
        confirmLabel="Delete it"
        action={() => deleteBuild({ id })}
        onSuccess={() => router.push(BUILDS)}
      >
        Delete
      </ConfirmButton>
      {progress.status !== "completed" && (
        <ActionButton variant="secondary" action={() => (live ? cancelBuild : resumeBuild)({ id })}>
          {live ? "Stop" : "Resume"}
        </ActionButton>
      )}
    </>
  );
}
