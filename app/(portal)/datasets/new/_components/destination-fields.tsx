"use client";

import { CheckboxField, FieldGroup, TextField } from "@/components/ui/field";
import type { DatasetSummary } from "@/lib/features/datasets/schemas";
import type { ImportInput } from "@/lib/features/imports/schemas";

export interface Destination {
  name: string;
  existing?: ImportInput["existing"];
}

export interface ImportProps {
  /** What the link to this page settled. */
  given: Partial<Destination> & { split?: string };
  datasets: DatasetSummary[];
}

interface DestinationFieldsProps {
  value: Destination;
  onChange(value: Destination): void;
  datasets: DatasetSummary[];
  nameHint: string;
  publicHint: string;
}

const WAYS = { append: "Add these rows to it", replace: "Replace its rows" } as const;

export function DestinationFields({
  value,
  onChange,
  datasets,
  nameHint,
  publicHint,
}: DestinationFieldsProps) {
  const taken = datasets.find(({ name }) => name === value.name.trim());
  return (
    <>
      <TextField
        name="name"
        label="Name"
        required
        hint={nameHint}
        error={
          taken && !taken.may.manage
            ? `This name belongs to a dataset of ${taken.owner}. Choose another.`
            : undefined
        }
        value={value.name}
        onChange={(event) => onChange({ name: event.target.value })}
      />
      {taken?.may.manage && (
        <FieldGroup
          name="existing"
          label="This dataset exists"
          hint="Either makes a new version. Earlier versions and their scores stay."
        >
          {(["append", "replace"] as const).map((existing) => (
            <CheckboxField
              key={existing}
              type="radio"
              name="existing"
              required
              value={existing}
              label={WAYS[existing]}
              checked={value.existing === existing}
              onChange={() => onChange({ ...value, existing })}
            />
          ))}
        </FieldGroup>
      )}
      {!taken?.closeHold && (
        <CheckboxField
          name="public"
          label="These rows are public"
          required={Boolean(taken)}
          hint={taken ? "The dataset is public, and takes no close-hold rows." : publicHint}
        />
      )}
    </>
  );
}
