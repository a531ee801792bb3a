import type { ChangeEvent, ReactNode } from "react";
import type { Review } from "./review-draft";

export interface Part<Values> {
  values: Values;
  onChange: (change: Partial<Values>) => void;
  review: Review;
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** Gives the props that tie a field to one of `values`, with its error and warning. `prefix` leads its name. */
export function bindFields<Values>(prefix: string, { values, onChange, review }: Part<Values>) {
  return (key: keyof Values & string, hint?: ReactNode) => {
    const name = prefix + key;
    const warning = review.warnings[name];
    return {
      name,
      value: String(values[key]),
      onChange: ({ target }: ChangeEvent<Control>) => onChange({ [key]: target.value } as Partial<Values>),
      error: review.errors[name],
      hint: warning ? <span className="whitespace-pre-line font-medium text-warn">{warning}</span> : hint,
    };
  };
}

export const optionsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

export const namedOptions = (named: { id: string; name: string }[]) =>
  optionsOf(Object.fromEntries(named.map(({ id, name }) => [id, name])));
