import type { RefusalCode } from "./errors";

export interface ActionError {
  code: RefusalCode | "internal";
  message: string;
  /** `field` names the form field at fault; `fields` has a message for each one. */
  details: Record<string, unknown>;
}

/** What a server action gives back. A refusal is a value, so that a form keeps what was typed. */
export type ActionResult<T> = { data: T; error?: undefined } | { error: ActionError; data?: undefined };
