"use client";

import type { ActionResult } from "@/lib/core/action-result";
import { Button, type ButtonProps } from "./button";
import { type ActionOptions, useAction } from "./use-action";
import { useHydrated } from "./use-hydrated";

type ActionButtonProps<Data> = ButtonProps &
  ActionOptions<Data> & { action: () => Promise<ActionResult<Data>> };

/** Does one thing at once, and shows a refusal beneath itself. */
export function ActionButton<Data>({ action, onSuccess, disabled, ...button }: ActionButtonProps<Data>) {
  const { run, pending, error } = useAction(action, { onSuccess });
  const hydrated = useHydrated();
  return (
    <span className="inline-flex flex-col items-start gap-1.5">
      <Button {...button} disabled={disabled || !hydrated} loading={pending} onClick={() => run()} />
      {error && (
        <span role="alert" className="max-w-sm whitespace-normal text-left text-bad">
          {error.message}
        </span>
      )}
    </span>
  );
}
