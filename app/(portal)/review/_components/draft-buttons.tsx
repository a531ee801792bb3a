"use client";

import { addApproved, decideDraft } from "@/app/(portal)/review/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DialogButton } from "@/components/ui/dialog";
import { CheckboxField, FieldGroup, TextAreaField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { optionLabel } from "@/lib/core/review/suspect";
import { counted } from "@/lib/core/text/numbers";
import type { Draft } from "@/lib/features/task-building/schemas";

const look = { variant: "secondary", size: "sm" } as const;

function Correction({ id, draft, close }: { id: string; draft: Draft; close: () => void }) {
  const options = draft.choices.map((text, place) => ({ text, place, name: `corrected.choices.${place}` }));
  function save(form: FormData) {
    const choices = options.map(({ name }) => String(form.get(name)));
    const corrected = {
      stem: String(form.get("corrected.stem")),
      choices,
      answer: Number(form.get("answer")),
    };
    return decideDraft({ id, number: draft.number, state: "approved", corrected });
  }
  return (
    <Form action={save} onSuccess={close}>
      <TextAreaField name="corrected.stem" label="Question" defaultValue={draft.stem} rows={3} required />
      {options.map(({ text, place, name }) => (
        <TextField
          key={name}
          name={name}
          label={`Option ${optionLabel(place)}`}
          defaultValue={text}
          required
        />
      ))}
      <FieldGroup name="answer" label="Key" className="flex flex-wrap gap-x-6">
        {options.map(({ place }) => (
          <CheckboxField
            key={place}
            type="radio"
            name="answer"
            value={place}
            label={optionLabel(place)}
            defaultChecked={place === draft.answer}
          />
        ))}
      </FieldGroup>
      <div className="flex justify-end gap-2">
        <Button variant="secondary" onClick={close}>
          Go back
        </Button>
        <SubmitButton>Save and approve</SubmitButton>
      </div>
    </Form>
  );
}

export function DraftButtons({ id, draft }: { id: string; draft: Draft }) {
  const { number, state } = draft;
  const button = (label: string, next: Exclude<Draft["state"], "added">) => (
    <ActionButton {...look} action={() => decideDraft({ id, number, state: next })}>
      {label}
    </ActionButton>
  );
  if (state === "added") return null;
  if (state !== "waiting") return button("Undo", "waiting");
  return (
    <div className="flex flex-wrap items-start gap-2">
      {button("Approve", "approved")}
      <DialogButton
        {...look}
        wide
        label="Correct"
        title={`Correct draft ${number}`}
        description="The options may change places when it is added."
      >
        {(close) => <Correction id={id} draft={draft} close={close} />}
      </DialogButton>
      {button("Reject", "rejected")}
    </div>
  );
}

export function AddApproved({ id, approved }: { id: string; approved: number }) {
  const action = (
    <ActionButton size="sm" action={() => addApproved({ id })}>
      Add to the task
    </ActionButton>
  );
  return (
    <Callout title={`${counted(approved, "draft")} approved`} action={action}>
      Adding {approved === 1 ? "it" : "them"} makes a new version of the task, on which models are evaluated
      afresh.
    </Callout>
  );
}
