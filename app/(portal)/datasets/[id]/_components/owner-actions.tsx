"use client";

import { useRouter } from "next/navigation";
import { deleteDataset, markDataset } from "@/app/(portal)/datasets/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { DatasetDetail } from "@/lib/features/datasets/schemas";

export function OwnerActions({ dataset: { id, name, closeHold, task } }: { dataset: DatasetDetail }) {
  const router = useRouter();
  return (
    <>
      <ConfirmButton
        title={closeHold ? `Mark ${name} public?` : `Mark ${name} close-hold?`}
        description={
          closeHold
            ? "Every evaluator and trainer could then read its questions, in every version, and send them to servers that are not cleared. What has been seen cannot be taken back."
            : "Its scores and questions will need a right from its owner, and only cleared servers will receive it. The exposure page shows who has seen it already."
        }
        confirmLabel={closeHold ? "Mark it public" : "Mark it close-hold"}
        destructive={closeHold}
        action={() => markDataset({ id, closeHold: !closeHold })}
      >
        {closeHold ? "Mark public" : "Mark close-hold"}
      </ConfirmButton>
      <ConfirmButton
        title={`Delete ${name}?`}
        description={`All its versions${task ? " and its task" : ""} go for good. A dataset that results depend on cannot be deleted.`}
        confirmLabel="Delete the dataset"
        action={() => deleteDataset({ id })}
        onSuccess={() => router.push("/datasets")}
      >
        Delete
      </ConfirmButton>
    </>
  );
}
