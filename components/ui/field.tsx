"use client";

import { type ComponentProps, type ReactNode, useId } from "react";
import { useFieldError } from "./form";

interface Labelled {
  label: ReactNode;
  name?: string;
  hint?: ReactNode;
  /** Inside a Form, an error that names this field appears by itself. */
  error?: string;
  className?: string;
}

function useField({ name, hint, error }: Omit<Labelled, "label">) {
  const id = useId();
  const message = useFieldError(name) ?? error;
  const describedBy = hint || message ? `${id}-notes` : undefined;
  return {
    control: { id, name, "aria-invalid": message ? true : undefined, "aria-describedby": describedBy },
    notes: describedBy && (
      <div id={describedBy} className="mt-1.5 space-y-1">
        {message && (
          <p role="alert" className="wrap-anywhere whitespace-pre-line font-medium text-bad">
            {message}
          </p>
        )}
        {hint && <div className="text-muted text-xs">{hint}</div>}
      </div>
    ),
  };
}

type ControlProps = ReturnType<typeof useField>["control"];

/** A label, hint and error around any control; spread the argument of `children` on it. */
export function Field({
  label,
  className,
  children,
  ...field
}: Labelled & { children: (control: ControlProps) => ReactNode }) {
  const { control, notes } = useField(field);
  return (
    <div className={className} data-field={field.name}>
      <label htmlFor={control.id} className="mb-1.5 block font-medium text-strong">
        {label}
      </label>
      {children(control)}
      {notes}
    </div>
  );
}

export function TextField({
  label,
  name,
  hint,
  error,
  className,
  ...input
}: Labelled & ComponentProps<"input">) {
  return (
    <Field {...{ label, name, hint, error, className }}>
      {(control) => <input className="control" {...input} {...control} />}
    </Field>
  );
}

type TextAreaProps = Labelled & ComponentProps<"textarea"> & { mono?: boolean };

export function TextAreaField({ label, name, hint, error, className, mono, ...textarea }: TextAreaProps) {
  return (
    <Field {...{ label, name, hint, error, className }}>
      {(control) => (
        <textarea
          rows={4}
          spellCheck={!mono}
          className={mono ? "control font-mono text-[13px]" : "control"}
          {...textarea}
          {...control}
        />
      )}
    </Field>
  );
}

/** Its children are `<option>` elements. */
export function SelectField({
  label,
  name,
  hint,
  error,
  className,
  ...select
}: Labelled & ComponentProps<"select">) {
  return (
    <Field {...{ label, name, hint, error, className }}>
      {(control) => <select className="control" {...select} {...control} />}
    </Field>
  );
}

/** A checkbox, or with `type="radio"` a radio button. One with a `value` leaves errors to its FieldGroup. */
export function CheckboxField({
  label,
  name,
  hint,
  error,
  className = "",
  ...input
}: Labelled & ComponentProps<"input">) {
  const ownName = input.value === undefined ? name : undefined;
  const { control, notes } = useField({ name: ownName, hint, error });
  return (
    <div className={`flex gap-2.5 py-0.5 ${className}`} data-field={ownName}>
      <input type="checkbox" className="mt-0.5 size-4 shrink-0" {...input} {...control} name={name} />
      <div className="min-w-0 grow [&>div]:mt-0.5">
        <label htmlFor={control.id} className="wrap-anywhere block text-strong">
          {label}
        </label>
        {notes}
      </div>
    </div>
  );
}

/** Checkboxes or radio buttons that share a name. */
export function FieldGroup({
  label,
  className = "space-y-1.5",
  children,
  ...field
}: Labelled & { children: ReactNode }) {
  const { control, notes } = useField(field);
  return (
    <fieldset className="min-w-0" data-field={field.name} aria-describedby={control["aria-describedby"]}>
      <legend className="mb-1.5 font-medium text-strong">{label}</legend>
      <div className={className}>{children}</div>
      {notes}
    </fieldset>
  );
}
