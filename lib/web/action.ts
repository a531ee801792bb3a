import { unstable_rethrow } from "next/navigation";
import type { ActionResult } from "@/lib/core/action-result";
import { toOperationError } from "@/lib/platform/operation-errors";
import type { CallOptions } from "./api";

type Operation<Input, Output> = (input: Input, options: { context: CallOptions }) => Promise<Output>;

export async function resultOf<Output>(work: () => Promise<Output>): Promise<ActionResult<Output>> {
  try {
    return { data: await work() };
  } catch (cause) {
    unstable_rethrow(cause);
    const { code, message, data } = toOperationError(cause, "action");
    return { error: { code, message, details: data } };
  }
}

/** Makes an operation a server action. Turn `refresh` off for a POST that changes nothing, such as a preview. */
export function asAction<Input, Output>(operation: Operation<Input, Output>, { refresh = true } = {}) {
  return async (input: Input): Promise<ActionResult<Output>> =>
    resultOf(() => operation(input, { context: { keepRefusals: true, refresh } }));
}

/** For a page that shows a refusal in place, and not as a page of its own. */
export function attempt<Input, Output>(operation: Operation<Input, Output>, input: NoInfer<Input>) {
  return asAction(operation, { refresh: false })(input);
}
