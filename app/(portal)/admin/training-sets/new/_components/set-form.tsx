"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { SETS } from "@/app/(portal)/admin/training-sets/_components/links";
import { buildSet } from "@/app/(portal)/admin/training-sets/actions";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Checklist } from "@/components/ui/checklist";
import { SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { KIND_LABELS, SOURCE_LABELS, type SourceChoice } from "@/lib/features/training-sets/schemas";

const keyOf = ({ type, name }: SourceChoice) => `${type}:${name}`;

const AMOUNTS = {
  count: { label: "Rows from", placeholder: "All", min: 1 },
  ratio: { label: "Parts of", defaultValue: 1, min: 0.001, step: "any", required: true },
};

export function SetForm({ sources, initial }: { sources: SourceChoice[]; initial: SourceChoice[] }) {
  const router = useRouter();
  const [keys, setKeys] = useState(initial.map(keyOf));
  const [wanted, setWanted] = useState("all");
  const chosen = sources.filter((source) => keys.includes(keyOf(source)));
  const mix = wanted === "count" || (wanted === "ratio" && chosen.length > 1) ? wanted : undefined;

  function build(form: FormData) {
    const numberIn = (name: string) => (form.get(name) ? Number(form.get(name)) : undefined);
    return buildSet({
      name: String(form.get("name")),
      sources: chosen.map((source) => ({
        type: source.type,
        name: source.name,
        ...(mix && { [mix]: numberIn(keyOf(source)) }),
      })),
      validationPercent: numberIn("validationPercent"),
      seed: numberIn("seed"),
      ownName: form.get("ownName")?.toString().trim() || undefined,
    });
  }

  return (
    <Form action={build} onSuccess={({ id }) => router.push(`${SETS}/${id}`)} className="max-w-3xl space-y-6">
      <Card>
        <div className="grid gap-5 sm:grid-cols-2">
          <TextField label="Name" name="name" required maxLength={100} />
          <div className="sm:col-span-2">
            <Checklist
              label="Sources"
              name="sources"
              hint="A set holds one kind of row. Close-hold data and the tasks' own data are never offered."
              options={sources.map((source) => ({
                value: keyOf(source),
                label: source.name,
                hint: `${SOURCE_LABELS[source.type]} · ${source.size}`,
                aside: <Badge tone="neutral">{KIND_LABELS[source.kind]}</Badge>,
                disabled: chosen.length > 0 && !chosen.some(({ kind }) => kind === source.kind),
              }))}
              chosen={keys}
              onChange={setKeys}
            />
          </div>
          <SelectField
            label="Mix"
            value={mix ?? "all"}
            onChange={({ target }) => setWanted(target.value)}
            hint={
              mix === "ratio" && "The largest set that keeps the ratio. The paper's is 5 parts of pairs to 3."
            }
          >
            <option value="all">Every row</option>
            <option value="count">By count</option>
            <option value="ratio" disabled={chosen.length < 2}>
              By ratio
            </option>
          </SelectField>
          {mix && (
            <div key={mix} className="space-y-3">
              {chosen.map((source) => (
                <TextField
                  key={keyOf(source)}
                  {...AMOUNTS[mix]}
                  label={`${AMOUNTS[mix].label} ${source.name}`}
                  name={keyOf(source)}
                  type="number"
                />
              ))}
            </div>
          )}
        </div>
      </Card>
      <Card title="Settings">
        <div className="grid gap-5 sm:grid-cols-2">
          <TextField
            label="Validation, in percent"
            name="validationPercent"
            type="number"
            min={0}
            max={50}
            step="any"
            defaultValue={5}
            required
            hint="Whole documents are set aside, so the share is approximate."
          />
          <TextField
            label="Seed"
            name="seed"
            type="number"
            min={0}
            defaultValue={1234}
            required
            hint="The same seed and sources give the same rows in the same order."
          />
          <TextField
            label="Your model's name or maker"
            name="ownName"
            placeholder="Optional"
            hint="Replies that introduce the assistant with these words are kept."
          />
        </div>
      </Card>
      <SubmitButton>Build the set</SubmitButton>
    </Form>
  );
}
