export type RefusalCode =
  | "invalid"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "too_large"
  | "rate_limited"
  | "unavailable";

export interface RefusalOptions extends ErrorOptions {
  /** Facts that a form or script can act on, such as `{ field: "url" }` or `{ line: 4 }`. */
  details?: Record<string, unknown>;
}

/**
 * A failure that the user may read: its message names the cause and the fix, and never quotes a
 * question or a secret. Any other error is a defect, and is shown only as a reference to the log.
 */
export class Refusal extends Error {
  override readonly name: string = "Refusal";
  readonly details: Record<string, unknown>;

  constructor(
    readonly code: RefusalCode,
    message: string,
    options: RefusalOptions = {},
  ) {
    super(message, options);
    this.details = options.details ?? {};
  }
}

/** A refusal that a form shows beside one of its fields. */
export const invalidField = (field: string, message: string) =>
  new Refusal("invalid", message, { details: { field } });

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
