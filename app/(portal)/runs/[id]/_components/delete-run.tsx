"use client";

import { useRouter } from "next/navigation";
import { deleteRun } from "@/app/(portal)/evaluations/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";

export function DeleteRun({ id, evaluationId }: { id: number; evaluationId: string }) {
  const router = useRouter();
  return (
    <ConfirmButton
      title="Delete this run?"
      description="Its answers go for good, and boards show the model's run before it. The evaluation's other runs stay."
      confirmLabel="Delete the run"
      action={() => deleteRun({ id })}
      onSuccess={() => router.push(`/evaluations/${evaluationId}`)}
    >
      Delete
    </ConfirmButton>
  );
}
