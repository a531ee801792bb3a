"use client";

import { deleteModelFiles, deleteTrainingData, deleteUpload } from "@/app/(portal)/admin/storage/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { ItemKind } from "@/lib/features/storage/schemas";

const WAYS = {
  upload: { action: deleteUpload, description: "An import that is still reading it will fail." },
  model: {
    action: deleteModelFiles,
    description: "Its results stay. To run it again, it must be downloaded or converted again.",
  },
  dataset: {
    action: deleteTrainingData,
    description: "All its versions go for good. Training sets that were made from it stay.",
  },
};

/** For the things that have no page of their own. */
export function DeleteItem({ kind, id, name }: { kind: ItemKind; id: string; name: string }) {
  const { action, description } = WAYS[kind as keyof typeof WAYS];
  return (
    <ConfirmButton
      size="sm"
      title={`Delete ${name}?`}
      description={description}
      confirmLabel="Delete it"
      action={() => action({ id })}
    >
      Delete<span className="sr-only"> {name}</span>
    </ConfirmButton>
  );
}
