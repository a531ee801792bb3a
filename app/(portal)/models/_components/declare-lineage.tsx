"use client";

import { useState } from "react";
import { declareLineage } from "@/app/(portal)/models/actions";
import { Checklist } from "@/components/ui/checklist";
import { DialogButton } from "@/components/ui/dialog";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ModelLineage } from "@/lib/features/lineage/schemas";

function SetsForm({ id, lineage, onDone }: { id: string; lineage: ModelLineage; onDone: () => void }) {
  const own = lineage.trainedOn.filter(({ inheritedFrom }) => !inheritedFrom);
  const [setIds, setSetIds] = useState(own.flatMap(({ declaredBy, setId }) => (declaredBy && setId) || []));
  const open = lineage.sets.filter(
    (set) => !own.some(({ setId, declaredBy }) => setId === set.id && !declaredBy),
  );
  return (
    <Form action={() => declareLineage({ id, setIds })} onSuccess={onDone}>
      <Checklist
        label="Training sets"
        name="setIds"
        options={open.map((set) => ({ value: set.id, label: set.name }))}
        chosen={setIds}
        onChange={setSetIds}
      />
      <SubmitButton>Save</SubmitButton>
    </Form>
  );
}

export function DeclareLineage(props: { id: string; lineage: ModelLineage }) {
  return (
    <DialogButton
      label="Declare training sets"
      variant="secondary"
      size="sm"
      title="What was this model trained on?"
      description="For training that was done elsewhere. Its scores, and those of its descendants, are marked wherever these sets overlap a task."
    >
      {(close) => <SetsForm {...props} onDone={close} />}
    </DialogButton>
  );
}
