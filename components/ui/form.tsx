"use client";

import { createContext, type ReactNode, useContext, useEffect, useRef, useState } from "react";
import type { ActionError, ActionResult } from "@/lib/core/action-result";
import { Button, type ButtonProps } from "./button";
import { Callout } from "./callout";
import { placeErrors } from "./field-errors";
import { type ActionOptions, useAction } from "./use-action";
import { useHydrated } from "./use-hydrated";

const NO_ERRORS: ReturnType<typeof placeErrors> = { byField: {}, general: [] };

const FormContext = createContext({ pending: false, errors: NO_ERRORS, dismiss: (_name: string) => {} });

export function useFieldError(name: string | undefined): string | undefined {
  const { errors } = useContext(FormContext);
  return name ? errors.byField[name] : undefined;
}

/** Takes a field's error away until the next submission. */
export const useDismissError = () => useContext(FormContext).dismiss;

interface FormProps<Data> extends ActionOptions<Data> {
  /** Such as `(form) => save({ name: String(form.get("name")) })`. */
  action: (form: FormData) => Promise<ActionResult<Data>>;
  /** Shown after a success, such as "Saved." */
  success?: ReactNode;
  resetOnSuccess?: boolean;
  /** Shows a refusal in a way of its own; where it returns nothing, the usual way applies. */
  renderError?: (error: ActionError) => ReactNode;
  onChange?: (form: FormData) => void;
  className?: string;
  children: ReactNode;
}

/** A form that keeps what was typed, and puts each error beside the field that it names. */
export function Form<Data>(props: FormProps<Data>) {
  const { action, onSuccess, success, resetOnSuccess, renderError, onChange, className, children } = props;
  const form = useRef<HTMLFormElement>(null);
  const [fieldNames, setFieldNames] = useState<string[]>([]);
  const [dismissed, setDismissed] = useState<{ of?: ActionError; names: string[] }>({ names: [] });
  const { run, pending, error, data } = useAction(action, {
    onSuccess(result) {
      if (resetOnSuccess) form.current?.reset();
      onSuccess?.(result);
    },
  });
  const ownDisplay = error && renderError?.(error);
  const { byField, general } = error && !ownDisplay ? placeErrors(error, fieldNames) : NO_ERRORS;
  const gone = dismissed.of === error ? dismissed.names : [];
  const standing = Object.entries(byField).filter(([name]) => !gone.includes(name));
  const errors = { byField: Object.fromEntries(standing), general };
  const dismiss = (name: string) => setDismissed({ of: error, names: [...gone, name] });

  useEffect(() => {
    if (!error) return;
    form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
    form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [error]);

  return (
    <form
      ref={form}
      method="post"
      onChange={onChange && (({ currentTarget }) => onChange(new FormData(currentTarget)))}
      className={className ?? "space-y-4"}
      // Not React's `action`, which empties the fields even after a refusal.
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through a dialog's portal, to any form around it.
        event.stopPropagation();
        const fields = event.currentTarget.querySelectorAll<HTMLElement>("[data-field]");
        setFieldNames([...fields].flatMap((field) => field.dataset.field ?? []));
        run(new FormData(event.currentTarget, event.nativeEvent.submitter));
      }}
    >
      <FormContext value={{ pending, errors, dismiss }}>
        {errors.general.length > 0 && <Callout tone="danger">{errors.general.join("\n")}</Callout>}
        {children}
        {ownDisplay}
        {success && data !== undefined && !pending && (
          <div role="status">
            <Callout tone="success">{success}</Callout>
          </div>
        )}
      </FormContext>
    </form>
  );
}

export function SubmitButton({ disabled, ...props }: ButtonProps) {
  const { pending } = useContext(FormContext);
  // Sent before the scripts load, the form would reload the page and lose its text.
  const hydrated = useHydrated();
  return <Button type="submit" loading={pending} {...props} disabled={disabled || !hydrated} />;
}
