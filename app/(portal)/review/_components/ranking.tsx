"use client";

import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import { OwnJob } from "@/app/(portal)/_components/own-job";
import { rank } from "@/app/(portal)/review/actions";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { JobProgressView } from "@/components/ui/job-progress";
import { useAction } from "@/components/ui/use-action";

/** Shown while the ranking is missing or out of date, and brings it up to date. */
export function Ranking({ name }: { name: string }) {
  const router = useRouter();
  const [stopped, setStopped] = useState<string | null>();
  const { run, data, error } = useAction(() => rank({ name }), {
    onSuccess: ({ jobId }) => jobId || router.refresh(),
  });
  const start = useEffectEvent(run);
  useEffect(() => start(), []);
  if (error) return <Callout tone="danger">{error.message}</Callout>;
  return (
    <Card>
      <div className="space-y-4">
        {data?.jobId ? (
          <OwnJob
            key={data.jobId}
            id={data.jobId}
            onEnd={({ status }) => (status === "completed" ? router.refresh() : setStopped(data.jobId))}
          />
        ) : (
          <JobProgressView />
        )}
        {stopped && stopped === data?.jobId && (
          <Button variant="secondary" size="sm" onClick={() => run()}>
            Rank again
          </Button>
        )}
      </div>
    </Card>
  );
}
