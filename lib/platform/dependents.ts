import { Refusal } from "@/lib/core/errors";

const FOREIGN_KEY_VIOLATIONS = ["23503", "23001"];

export function isReferenced(error: unknown): boolean {
  return FOREIGN_KEY_VIOLATIONS.includes(Object(Object(error).cause).code);
}

/** For a deletion that another feature's rows may stand in the way of. */
export function refuseIfReferenced(error: unknown): never {
  if (!isReferenced(error)) throw error;
  const others = String(Object(error).cause.table_name).replaceAll("_", " ");
  throw new Refusal("conflict", `Other things (${others}) depend on this. Delete them first.`, {
    cause: error,
  });
}
