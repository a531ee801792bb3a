"use client";

import { ArrowLeftRight } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { SelectField } from "@/components/ui/field";

export type SideOptions = Record<string, { value: string; label: string }[]>;

interface SidePickerProps {
  options: SideOptions;
  first?: string;
  second?: string;
}

export function SidePicker({ options, first, second }: SidePickerProps) {
  const listed = Object.values(options).flatMap((group) => group.map(({ value }) => value));
  const select = (name: string, label: string, chosen?: string) => (
    <SelectField
      required
      name={name}
      label={label}
      defaultValue={chosen ?? ""}
      className="min-w-0 flex-1 basis-56"
    >
      <option value="">Choose…</option>
      {chosen && !listed.includes(chosen) && (
        <option value={chosen}>{/^\d+$/.test(chosen) ? `Run ${chosen}` : chosen}</option>
      )}
      {Object.entries(options).map(([group, entries]) => (
        <optgroup key={group} label={group}>
          {entries.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </optgroup>
      ))}
    </SelectField>
  );
  return (
    <form action="/compare" className="flex flex-wrap items-end gap-3 print:hidden">
      {select("first", "First, such as the parent", first)}
      {select("second", "Second, such as its fine-tune", second)}
      <Button type="submit">Compare</Button>
      {first && second && (
        <ButtonLink
          href={`/compare?${new URLSearchParams({ first: second, second: first })}`}
          variant="secondary"
          icon={<ArrowLeftRight />}
        >
          Swap
        </ButtonLink>
      )}
    </form>
  );
}
