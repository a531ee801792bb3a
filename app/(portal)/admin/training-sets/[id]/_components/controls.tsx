"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { SETS } from "@/app/(portal)/admin/training-sets/_components/links";
import { cancelBuild, deleteSet } from "@/app/(portal)/admin/training-sets/actions";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { LiveJobProgress } from "@/components/ui/job-progress";

export function BuildProgress({ id }: { id: string }) {
  const router = useRouter();
  return (
    <Card>
      <LiveJobProgress
        url={`/api/v1/training-sets/${id}/events`}
        onEnd={() => router.refresh()}
        cancel={() => cancelBuild({ id })}
      />
    </Card>
  );
}

export function DeleteSet({ id }: { id: string }) {
  const router = useRouter();
  return (
    <ConfirmButton
      icon={<Trash2 />}
      title="Delete this training set?"
      description="A build that is running stops. Its rows and its report are deleted, and its sources stay."
      confirmLabel="Delete the set"
      action={() => deleteSet({ id })}
      onSuccess={() => router.push(SETS)}
    >
      Delete
    </ConfirmButton>
  );
}
