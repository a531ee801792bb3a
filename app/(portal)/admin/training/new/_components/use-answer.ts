import { useEffect, useState } from "react";
import { UNREACHABLE } from "@/components/ui/use-action";
import type { ActionResult } from "@/lib/core/action-result";

const TYPING_PAUSE_MS = 300;

/** Asks the portal whenever `input` or `round` changes. The answer to an earlier input is never shown. */
export function useAnswer<Input, Data>(
  action: (input: Input) => Promise<ActionResult<Data>>,
  input: NoInfer<Input> | undefined,
  round = 0,
): Partial<ActionResult<Data>> {
  const question = input && JSON.stringify([input, round]);
  const [answer, setAnswer] = useState<{ question: string; result: ActionResult<Data> }>();
  useEffect(() => {
    if (!question) return;
    const timer = setTimeout(async () => {
      const result = await action(JSON.parse(question)[0]).catch(() => ({ error: UNREACHABLE }));
      setAnswer({ question, result });
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [action, question]);
  return answer && answer.question === question ? answer.result : {};
}
