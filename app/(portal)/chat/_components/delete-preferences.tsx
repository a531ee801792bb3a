"use client";

import { deletePreferences } from "@/app/(portal)/chat/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";

export function DeletePreferences({ id, name }: { id: string; name: string }) {
  return (
    <ConfirmButton
      size="sm"
      title={`Delete ${name}?`}
      description="All its versions go for good. The votes, and training sets that were made from it, stay."
      confirmLabel="Delete the dataset"
      action={() => deletePreferences({ id })}
    >
      Delete<span className="sr-only"> {name}</span>
    </ConfirmButton>
  );
}
