"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { cancelCuration, deleteCuration } from "@/app/(portal)/curation/actions";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { LiveJobProgress } from "@/components/ui/job-progress";
import { isLive } from "@/lib/core/jobs/progress";
import type { Curation } from "@/lib/features/curation/schemas";

export function CurationProgress({ curation: { id, source, progress, mayDelete } }: { curation: Curation }) {
  const router = useRouter();
  return (
    <Card>
      <div className="space-y-4">
        <LiveJobProgress
          url={`/api/v1/curations/${id}/events`}
          onEnd={() => router.refresh()}
          cancel={mayDelete ? () => cancelCuration({ id }) : undefined}
        />
        {!isLive(progress.status) && (
          <ButtonLink href={`/curation/new?dataset=${source.id}`} variant="secondary">
            Curate again
          </ButtonLink>
        )}
      </div>
    </Card>
  );
}

export function DeleteCuration({ id, done }: { id: string; done: boolean }) {
  const router = useRouter();
  const lost = done ? "Its dataset, its task and this report are deleted." : "It stops, and is removed.";
  return (
    <ConfirmButton
      icon={<Trash2 />}
      title="Delete this curation?"
      description={`${lost} The source and its embeddings stay.`}
      confirmLabel="Delete the curation"
      action={() => deleteCuration({ id })}
      onSuccess={() => router.push("/curation")}
    >
      Delete
    </ConfirmButton>
  );
}
