"use client";

import { decide, undo } from "@/app/(portal)/review/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DialogButton } from "@/components/ui/dialog";
import { CheckboxField, FieldGroup, SelectField, TextAreaField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { GROUNDS, type Ground } from "@/lib/core/review/decisions";
import { optionLabel } from "@/lib/core/review/suspect";
import type { DecisionRequest, ReviewItem } from "@/lib/features/review/schemas";
import { KINDS } from "./wording";

type Question = NonNullable<ReviewItem["question"]>;

/** A browser turns every line break in a text box into its own kind, which is no edit. */
const unified = (text: string) => text.replace(/\r\n?/g, "\n");

function editIn(form: FormData, { fields, keyColumn }: ReviewItem): Pick<DecisionRequest, "keys" | "texts"> {
  const edited = fields.flatMap(({ name, text }) => {
    const typed = unified(String(form.get(`text:${name}`)));
    return typed === unified(text) ? [] : [[name, typed]];
  });
  return { texts: Object.fromEntries(edited), keys: keyColumn ? form.getAll("keys").map(Number) : undefined };
}

function EditFields({ item, question: { options, keys } }: { item: ReviewItem; question: Question }) {
  return (
    <>
      {item.fields.map(({ name, label, text }) => (
        <TextAreaField
          key={name}
          name={`text:${name}`}
          label={label}
          defaultValue={text}
          rows={Math.min(10, Math.ceil(text.length / 90) + text.split("\n").length - 1) || 1}
        />
      ))}
      {item.keyColumn && (
        <FieldGroup
          name="keys"
          label="Key"
          hint={`Stored in the column ${item.keyColumn}.`}
          className="flex flex-wrap gap-x-6"
        >
          {options
            .map((_, place) => optionLabel(place))
            .map((label, place) => (
              <CheckboxField
                key={label}
                type={keys.length > 1 ? "checkbox" : "radio"}
                name="keys"
                value={place}
                label={label}
                defaultChecked={keys.includes(place)}
              />
            ))}
        </FieldGroup>
      )}
      {!item.keyColumn && options.length > 0 && (
        <Callout tone="neutral">
          The key cannot be traced to a column, because the task fixes or computes it. You can edit the texts,
          or retire the question.
        </Callout>
      )}
    </>
  );
}

function Closing({ item, submit, close }: { item: ReviewItem; submit: string; close: () => void }) {
  const [first] = item.reasons;
  return (
    <>
      <SelectField
        name="why"
        label="Reason"
        hint="Recorded in the audit log, with your name."
        defaultValue={item.decision?.why ?? (first ? KINDS[first.kind].ground : "other")}
      >
        {Object.entries(GROUNDS).map(([ground, label]) => (
          <option key={ground} value={ground}>
            {label}
          </option>
        ))}
      </SelectField>
      <div className="flex justify-end gap-2">
        <Button variant="secondary" onClick={close}>
          Go back
        </Button>
        <SubmitButton>{submit}</SubmitButton>
      </div>
    </>
  );
}

export function DecisionButtons({
  name,
  version,
  item,
}: {
  name: string;
  version: number;
  item: ReviewItem;
}) {
  const { rowId, decision } = item;
  const question = decision?.changed ?? item.question;
  const number = (item.index ?? 0) + 1;
  const stage = (action: "change" | "retire", form: FormData) =>
    decide({
      name,
      rowId,
      version,
      action,
      why: form.get("why") as Ground,
      ...(action === "change" && editIn(form, item)),
    });
  const look = { variant: "secondary", size: "sm" } as const;
  return (
    <div className="flex flex-wrap items-start gap-2">
      {question && (!decision || (decision.changed && !decision.outdated)) && (
        <DialogButton
          {...look}
          wide
          label="Fix"
          title={`Fix question ${number}`}
          description="A new key needs no model. A reworded question is asked again."
        >
          {(close) => (
            <Form action={(form) => stage("change", form)} onSuccess={close}>
              <EditFields item={item} question={question} />
              <Closing item={item} submit="Stage the change" close={close} />
            </Form>
          )}
        </DialogButton>
      )}
      {decision ? (
        <ActionButton {...look} action={() => undo({ name, rowId })}>
          Undo
        </ActionButton>
      ) : (
        <>
          <DialogButton
            {...look}
            label="Retire"
            title={`Retire question ${number}?`}
            description="The next version leaves it out. Earlier versions and their runs keep it."
          >
            {(close) => (
              <Form action={(form) => stage("retire", form)} onSuccess={close}>
                <Closing item={item} submit="Stage the retirement" close={close} />
              </Form>
            )}
          </DialogButton>
          <ActionButton {...look} action={() => decide({ name, rowId, version, action: "fine" })}>
            It is fine
          </ActionButton>
        </>
      )}
    </div>
  );
}
