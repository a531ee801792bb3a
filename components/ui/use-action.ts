import { unstable_rethrow, useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import type { ActionError, ActionResult } from "@/lib/core/action-result";

export const UNREACHABLE: ActionError = {
  code: "unavailable",
  message: "The portal did not answer. Check the connection and try again.",
  details: {},
};

export interface ActionOptions<Data> {
  onSuccess?: (data: Data) => void;
  /** Whether success reloads the page's data. It does unless this is false. */
  refresh?: boolean;
}

/** Calls a server action, and holds its latest outcome. */
export function useAction<Input extends unknown[], Data>(
  action: (...input: Input) => Promise<ActionResult<Data>>,
  { onSuccess, refresh = true }: ActionOptions<Data> = {},
) {
  const router = useRouter();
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
      startTransition(() => {
        onSuccess?.(result.data as Data);
        if (refresh) router.refresh();
      });
    });
  }

  return { run, pending, ...outcome, reset: () => setOutcome({}) };
}
