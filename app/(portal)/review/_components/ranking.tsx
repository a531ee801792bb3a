"use client";

import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent } from "react";
import { rank } from "@/app/(portal)/review/actions";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { JobProgressView, LiveJobProgress } from "@/components/ui/job-progress";
import { useAction } from "@/components/ui/use-action";

/** Shown while the ranking is missing or out of date, and brings it up to date. */
export function Ranking({ name }: { name: string }) {
  const router = useRouter();
  const { run, data, error } = useAction(() => rank({ name }), {
    onSuccess: ({ jobId }) => jobId || router.refresh(),
  });
  const start = useEffectEvent(run);
  useEffect(() => start(), []);
  if (error) return <Callout tone="danger">{error.message}</Callout>;
  return (
    <Card>
      {data?.jobId ? (
        <LiveJobProgress url={`/api/v1/jobs/${data.jobId}/events`} onEnd={() => router.refresh()} />
      ) : (
        <JobProgressView />
      )}
    </Card>
  );
}
