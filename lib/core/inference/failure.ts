import { Refusal } from "@/lib/core/errors";

export type FailureKind =
  /** The prompt does not fit the model's context. */
  | "too_long"
  /** No connection, no reply in time, or the model is still loading. */
  | "unreachable"
  | "overloaded"
  | "unauthorized"
  /** The server understood the request and will never accept it. */
  | "rejected"
  /** A server error, or a reply that cannot be read. */
  | "faulty";

/** A server's failure to answer. It is never a wrong answer. */
export class ModelFailure extends Refusal {
  override readonly name = "ModelFailure";

  constructor(
    readonly kind: FailureKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super("unavailable", message, options);
  }
}

/** Whether an error is a server's failure that may pass with no one's help. */
export function isPassing(error: unknown): error is ModelFailure {
  return error instanceof ModelFailure && ["unreachable", "overloaded", "faulty"].includes(error.kind);
}
