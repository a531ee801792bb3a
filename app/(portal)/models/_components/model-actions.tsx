"use client";

import { useRouter } from "next/navigation";
import { removeModel, restoreModel, updateModel } from "@/app/(portal)/models/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ModelSummary } from "@/lib/features/models/schemas";
import { type DetailChoices, DetailFields, detailsIn } from "./detail-fields";

export function EditModel({ model, ...choices }: DetailChoices & { model: ModelSummary }) {
  return (
    <DialogButton
      variant="secondary"
      label="Edit"
      title="Edit the model"
      description="Its results follow it. For other weights, add another model."
    >
      {(close) => (
        <Form action={(form) => updateModel({ id: model.id, ...detailsIn(form) })} onSuccess={close}>
          <DetailFields model={model} {...choices} />
          <SubmitButton>Save</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

export function RemoveOrRestore({ model: { id, name, status } }: { model: ModelSummary }) {
  const router = useRouter();
  if (status === "archived") {
    return (
      <ActionButton variant="secondary" action={() => restoreModel({ id })}>
        Restore
      </ActionButton>
    );
  }
  return (
    <ConfirmButton
      title={`Remove ${name}?`}
      description="If it has results it is archived instead, and keeps them."
      confirmLabel="Remove the model"
      action={() => removeModel({ id })}
      onSuccess={() => router.push("/models")}
    >
      Remove
    </ConfirmButton>
  );
}
