import { unstable_rethrow } from "next/navigation";
import { useState, useTransition } from "react";
import type { ActionError, ActionResult } from "@/lib/core/action-result";

export const UNREACHABLE: ActionError = {
  code: "unavailable",
  message: "The portal did not answer. Check the connection and try again.",
  details: {},
};

export interface ActionOptions<Data> {
  onSuccess?: (data: Data) => void;
}

/** Calls a server action, and holds its latest outcome. */
export function useAction<Input extends unknown[], Data>(
  action: (...input: Input) => Promise<ActionResult<Data>>,
  { onSuccess }: ActionOptions<Data> = {},
) {
  const [pending, startTransition] = useTransition();
  const [outcome, setOutcome] = useState<{ data?: Data; error?: ActionError }>({});

  function run(...input: Input) {
    startTransition(async () => {
      const result = await action(...input).catch((error: unknown) => {
        // An action's redirect arrives as an error.
        unstable_rethrow(error);
        return { error: UNREACHABLE };
      });
      setOutcome(result);
      if (result.error) return;
      startTransition(() => onSuccess?.(result.data));
    });
  }

  return { run, pending, ...outcome, reset: () => setOutcome({}) };
}
