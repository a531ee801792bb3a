"use client";

import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { FieldGroup } from "./field";
import { useDismissError } from "./form";

export interface ChecklistOption {
  value: string;
  label: string;
  mark?: ReactNode;
  /** Stands at the end of the line, such as badges. */
  aside?: ReactNode;
  hint?: ReactNode;
  disabled?: boolean;
}

interface ChecklistProps {
  label: string;
  name: string;
  hint?: ReactNode;
  options: ChecklistOption[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

const LONG_LIST = 8;

/** Chooses any number of options. A long list can be searched. */
export function Checklist({ options, chosen, onChange, ...field }: ChecklistProps) {
  const [search, setSearch] = useState("");
  const shown = options.filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()));
  const open = shown.filter(({ disabled }) => !disabled).map(({ value }) => value);
  const allChosen = open.every((value) => chosen.includes(value));
  const dismissError = useDismissError();
  function choose(values: string[], on: boolean) {
    dismissError(field.name);
    onChange([...chosen.filter((value) => !values.includes(value)), ...(on ? values : [])]);
  }

  return (
    <FieldGroup {...field} className="rounded-lg border">
      <div className="flex min-h-10 items-center gap-3 border-b py-1 pr-1 pl-3">
        {options.length > LONG_LIST && (
          <input
            type="search"
            aria-label={`Search ${field.label.toLowerCase()}`}
            placeholder="Search"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
            className="control -ml-2 min-h-8 w-36 py-1"
          />
        )}
        <span className="min-w-0 flex-1 truncate text-muted text-xs">
          {chosen.length} of {options.length} chosen
          {options.length > LONG_LIST &&
            chosen.length > 0 &&
            `: ${options
              .filter(({ value }) => chosen.includes(value))
              .map(({ label }) => label)
              .join(", ")}`}
        </span>
        {open.length > 1 && (
          <Button variant="ghost" size="sm" onClick={() => choose(open, !allChosen)}>
            {allChosen ? "Choose none" : "Choose all"}
          </Button>
        )}
      </div>
      <div className="relative max-h-80 divide-y overflow-y-auto">
        {shown.map(({ value, label, mark, aside, hint, disabled }) => (
          <label
            key={value}
            className="flex gap-3 px-3 py-2 has-enabled:cursor-pointer has-checked:bg-brand-soft/50 has-enabled:hover:bg-page"
          >
            <input
              type="checkbox"
              className="mt-0.5 size-4 shrink-0"
              disabled={disabled}
              checked={chosen.includes(value)}
              onChange={(event) => choose([value], event.target.checked)}
            />
            <span className="min-w-0 grow">
              <span className="flex items-center gap-2">
                {mark}
                <span className={`wrap-anywhere grow font-medium ${disabled ? "text-muted" : "text-strong"}`}>
                  {label}
                </span>
                <span className="flex shrink-0 items-center gap-1.5 text-muted text-xs">{aside}</span>
              </span>
              {hint && (
                <span className={`text-muted text-xs ${chosen.includes(value) ? "block" : "line-clamp-1"}`}>
                  {hint}
                </span>
              )}
            </span>
          </label>
        ))}
        {shown.length === 0 && <p className="px-3 py-4 text-muted">Nothing found.</p>}
      </div>
    </FieldGroup>
  );
}
