"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { readSelection, SelectionFields } from "@/app/(portal)/curation/_components/selection-fields";
import { startCuration } from "@/app/(portal)/curation/actions";
import { Card } from "@/components/ui/card";
import { CheckboxField, FieldGroup, SelectField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { SourceFacts } from "@/lib/features/curation/schemas";
import { FilterFields, readTopicSettings, type ServerChoice, TopicFields } from "./topic-fields";

const PAPER_SIZE = 10_000;

const optionsOf = (names: string[]) =>
  names.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));

export function CurationForm({ source, servers }: { source: SourceFacts; servers: ServerChoice[] }) {
  const router = useRouter();
  const { splits, tasks, suggested } = source;
  const [split, setSplit] = useState(suggested.split);
  const [label, setLabel] = useState(suggested.label ?? "");
  const { columns = [], rows = 0 } = splits.find(({ name }) => name === split) ?? {};
  const size = Math.min(PAPER_SIZE, Math.ceil(rows / 10));
  const start = (form: FormData) =>
    startCuration({
      dataset: source.id,
      split,
      name: String(form.get("name")),
      text: form.getAll("text").map(String),
      label: String(form.get("label")) || null,
      task: String(form.get("task") ?? "") || null,
      ...readTopicSettings(form),
      ...readSelection(form),
    });
  return (
    <Form action={start} onSuccess={({ id }) => router.push(`/curation/${id}`)} className="space-y-6">
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <div className="min-w-0 space-y-6">
          <Card title="Records">
            <div className="space-y-4">
              {splits.length > 1 && (
                <SelectField
                  label="Split"
                  name="split"
                  value={split}
                  onChange={({ target }) => setSplit(target.value)}
                >
                  {optionsOf(splits.map(({ name }) => name))}
                </SelectField>
              )}
              <FieldGroup label="Find topics in" name="text" className="grid gap-x-4 gap-y-1 sm:grid-cols-2">
                {columns.map((column) => (
                  <CheckboxField
                    key={column}
                    name="text"
                    value={column}
                    label={column}
                    defaultChecked={suggested.text.includes(column)}
                  />
                ))}
              </FieldGroup>
              <SelectField
                label="Answer labels"
                name="label"
                value={label}
                onChange={({ target }) => setLabel(target.value)}
              >
                <option value="">None</option>
                {optionsOf(columns)}
              </SelectField>
              {tasks.length > 0 && (
                <SelectField label="Task to copy" name="task">
                  {optionsOf(tasks)}
                  <option value="">None</option>
                </SelectField>
              )}
            </div>
          </Card>
          <Card title="Filters">
            <div className="space-y-4">
              <FilterFields />
            </div>
          </Card>
        </div>
        <div className="min-w-0 space-y-6">
          <Card title="Topics">
            <div className="space-y-4">
              <TopicFields servers={servers} closeHold={source.closeHold} />
            </div>
          </Card>
          <Card title="Selection">
            <div className="space-y-4">
              <SelectionFields
                initial={{ size, selection: "proportional", balanceLabels: false }}
                available={rows}
                hasLabels={label !== ""}
              />
              <SubmitButton>Curate</SubmitButton>
            </div>
          </Card>
        </div>
      </div>
    </Form>
  );
}
