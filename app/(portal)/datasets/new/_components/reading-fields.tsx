"use client";

import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CheckboxField, FieldGroup, SelectField } from "@/components/ui/field";
import type { BankColumns, BankReport } from "@/lib/core/banks/report";
import type { Reading } from "./use-preview";

interface Correcting {
  reading: Reading;
  correct(change: Reading): void;
}

const optionsFor = (names: string[]) =>
  names.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));

function ColumnFields({ columns, reading, correct }: Correcting & { columns: BankColumns }) {
  const { headers } = columns;
  const options = reading.optionColumns ?? columns.options;
  const select = (option: "questionColumn" | "answerColumn", recognised: string | null) => ({
    value: reading[option] ?? recognised ?? "",
    onChange: ({ target }: { target: HTMLSelectElement }) => correct({ [option]: target.value || undefined }),
  });
  function toggle(name: string) {
    const chosen = options.includes(name)
      ? options.filter((other) => other !== name)
      : headers.filter((other) => other === name || options.includes(other));
    correct({ optionColumns: chosen.length > 0 ? chosen : undefined });
  }
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField label="Question" {...select("questionColumn", columns.question)}>
          {!columns.question && <option value="">Choose a column</option>}
          {optionsFor(headers)}
        </SelectField>
        <SelectField label="Answer key" {...select("answerColumn", columns.answer)}>
          {!columns.answer && <option value="">No column</option>}
          {optionsFor(headers)}
        </SelectField>
      </div>
      <FieldGroup label="Options" className="flex flex-wrap gap-x-5 gap-y-1">
        {headers.map((name) => (
          <CheckboxField
            key={name}
            label={name}
            checked={options.includes(name)}
            onChange={() => toggle(name)}
          />
        ))}
      </FieldGroup>
    </>
  );
}

/** Shows what was recognised in a bank's file, to be corrected, and asks what the file leaves open. */
export function ReadingFields({
  report: { columns, sheets, question },
  reading,
  correct,
}: Correcting & { report: BankReport }) {
  const answers =
    question?.option.startsWith("key") &&
    question.choices.map(({ value, label }) => (
      <Button key={value} variant="secondary" onClick={() => correct({ [question.option]: value })}>
        {label}
      </Button>
    ));
  return (
    <>
      {question && (
        <Callout tone="warning" title="The file leaves something open" action={answers}>
          {question.message}
        </Callout>
      )}
      {sheets.length > 1 && (
        <SelectField
          label="Sheet"
          value={reading.sheet ?? ""}
          onChange={({ target }) => correct({ sheet: target.value || undefined })}
        >
          <option value="">Every sheet with questions</option>
          {optionsFor(sheets)}
        </SelectField>
      )}
      {columns && <ColumnFields {...{ columns, reading, correct }} />}
    </>
  );
}
