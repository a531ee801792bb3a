"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { startBuilds } from "@/app/(portal)/task-builds/actions";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CheckboxField, FieldGroup, SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { FORM_NAMES, FORMS } from "@/lib/core/task-building/forms";
import { counted } from "@/lib/core/text/numbers";
import type { ReservableCorpus } from "@/lib/features/corpus/schemas";
import type { ModelSummary } from "@/lib/features/models/schemas";
import { SIZE } from "@/lib/features/task-building/schemas";
import { BUILDS, reserveHref } from "./links";
import { ReserveTenth } from "./reserve-buttons";

const formsIn = (form: FormData) => FORM_NAMES.filter((name) => form.getAll("forms").includes(name));

function start(form: FormData) {
  const text = (name: string) => String(form.get(name) ?? "");
  return startBuilds({
    ...{ corpus: text("corpus"), name: text("name"), forms: formsIn(form), size: Number(text("size")) },
    ...{ generator: text("generator"), judge: text("judge") },
    documents: text("documents") === "all" ? "all" : "reserved",
  });
}

function SourceFields({ corpora }: { corpora: ReservableCorpus[] }) {
  const [id, setId] = useState(corpora[0]?.id);
  const corpus = corpora.find((one) => one.id === id);
  return (
    <div className="space-y-4">
      <SelectField name="corpus" label="Corpus" value={id} onChange={({ target }) => setId(target.value)}>
        {corpora.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <FieldGroup name="documents" label="Documents">
        <CheckboxField
          type="radio"
          name="documents"
          value="reserved"
          defaultChecked
          label={`Reserved for evaluation: ${corpus?.reserved} of ${counted(corpus?.ready ?? 0, "document")}`}
          hint="Training sets leave these out, so a score shows what a model learned elsewhere."
        />
        {corpus && (
          <div className="flex flex-wrap items-start gap-2 pb-1 pl-6.5">
            <ReserveTenth corpus={corpus} />
            <ButtonLink variant="ghost" size="sm" href={reserveHref(corpus.id)}>
              Choose documents
            </ButtonLink>
          </div>
        )}
        <CheckboxField
          type="radio"
          name="documents"
          value="all"
          label="All documents"
          hint="A model trained on this corpus will have read the answers."
        />
      </FieldGroup>
    </div>
  );
}

function ModelFields({ models }: { models: ModelSummary[] }) {
  const options = models.map(({ id, name, cleared }) => (
    <option key={id} value={id} disabled={!cleared}>
      {cleared ? name : `${name} (not cleared)`}
    </option>
  ));
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <SelectField
        name="generator"
        label="Generator"
        hint="Its server must be cleared for close-hold questions."
      >
        <option value="">Choose a model</option>
        {options}
      </SelectField>
      <SelectField
        name="judge"
        label="Judge"
        hint="It checks each question. Choose the largest model you have."
      >
        <option value="">The generator</option>
        {options}
      </SelectField>
    </div>
  );
}

export function BuildForm({ corpora, models }: { corpora: ReservableCorpus[]; models: ModelSummary[] }) {
  const router = useRouter();
  const [needsModel, setNeedsModel] = useState(false);
  return (
    <Form
      className="max-w-3xl space-y-6"
      action={start}
      onChange={(form) => setNeedsModel(formsIn(form).some((name) => FORMS[name].needsModel))}
      onSuccess={() => router.push(BUILDS)}
    >
      <Card title="Source">
        <SourceFields corpora={corpora} />
      </Card>
      <Card title="Tasks">
        <div className="space-y-4">
          <FieldGroup name="forms" label="Forms">
            {FORM_NAMES.map((name) => (
              <CheckboxField
                key={name}
                name="forms"
                value={name}
                defaultChecked={!FORMS[name].needsModel}
                label={FORMS[name].label}
                hint={`${FORMS[name].asks}${FORMS[name].needsModel ? " Needs a model." : ""}`}
              />
            ))}
          </FieldGroup>
          {needsModel && <ModelFields models={models} />}
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField name="name" label="Name" required hint="Each task adds its form, as in doctrine-mr." />
            <TextField
              name="size"
              label="Questions in each task"
              type="number"
              required
              min={SIZE.least}
              max={SIZE.most}
              defaultValue={SIZE.usual}
            />
          </div>
        </div>
      </Card>
      <SubmitButton>Build</SubmitButton>
    </Form>
  );
}
