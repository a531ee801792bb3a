"use client";

import { RefreshCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { OwnJob } from "@/app/(portal)/_components/own-job";
import { probeModel } from "@/app/(portal)/models/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import { describeProfile } from "@/lib/core/inference/describe-profile";
import type { ModelSummary } from "@/lib/features/models/schemas";

export function ModelFindings({ model, manages }: { model: ModelSummary; manages: boolean }) {
  const router = useRouter();
  const { id, profile, probedAt, job } = model;
  const working = job && !job.problem;
  const awaitsServer = !profile && model.hosting === "server";

  return (
    <Card
      title="What it can do"
      description={
        probedAt && (
          <>
            Probed <Time value={probedAt} />
          </>
        )
      }
      actions={
        manages &&
        !working &&
        !awaitsServer && (
          <ActionButton variant="secondary" size="sm" icon={<RefreshCw />} action={() => probeModel({ id })}>
            {profile ? "Probe again" : "Download and probe"}
          </ActionButton>
        )
      }
    >
      <div className="space-y-4">
        {job?.problem && <Callout tone="danger">{job.problem}</Callout>}
        {working && <OwnJob id={job.id} onEnd={() => router.refresh()} />}
        {profile ? (
          <ul className="list-disc space-y-1.5 pl-5 marker:text-muted">
            {describeProfile(profile).map((finding) => (
              <li key={finding}>{finding}</li>
            ))}
          </ul>
        ) : (
          !job && (
            <p className="text-muted">
              {awaitsServer
                ? "Not known until an administrator adds a server that has its weights, as its first replica."
                : "Not known until it is downloaded, which its first evaluation does."}
            </p>
          )
        )}
      </div>
    </Card>
  );
}
