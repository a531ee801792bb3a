// Servers disagree on status codes, so their errors are told apart by what they say.

const OVERFLOW =
  /exceed_context_size_error|context[_ ]length|context window|available context size|maximum model length|maximum allowed length|must have less than|`max_new_tokens` must be <=|(prompt|input) (is )?too long/i;

/** The prompt does not fit the model's context. */
export function isOverflow(errorText: string): boolean {
  return OVERFLOW.test(errorText);
}

/** The request would succeed with fewer beside it. llama.cpp's slots can exhaust a shared context. */
export function isOverload(status: number, errorText: string): boolean {
  if (status === 429) return true;
  if (status === 503) return /busy|queue|overload/i.test(errorText);
  return status === 500 && /Context size has been exceeded/i.test(errorText);
}

/** The status invites another try, but none can succeed. */
export function isPermanent(errorText: string): boolean {
  return /insufficient_quota|too large to process|Failed to parse input at pos/.test(errorText);
}
