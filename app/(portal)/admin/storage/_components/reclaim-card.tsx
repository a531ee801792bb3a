"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { OwnJob } from "@/app/(portal)/_components/own-job";
import { reclaimSpace } from "@/app/(portal)/admin/storage/actions";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";

export function ReclaimCard({ running }: { running: string | null }) {
  const router = useRouter();
  const [jobId, setJobId] = useState(running);
  return (
    <Card title="Give space back to the disk">
      <div className="space-y-4">
        <p className="text-muted">
          The database keeps the room of what was deleted, and fills it with new data. This returns it to the
          disk, with that of unused prompts and abandoned uploads.
        </p>
        {jobId && <OwnJob id={jobId} onEnd={() => router.refresh()} />}
        <ConfirmButton
          title="Give space back now?"
          description="Each table is rewritten in turn, and pages and jobs that need it wait meanwhile. Choose a quiet time."
          confirmLabel="Start"
          destructive={false}
          action={() => reclaimSpace(undefined)}
          onSuccess={({ id }) => setJobId(id)}
        >
          Give space back
        </ConfirmButton>
      </div>
    </Card>
  );
}
