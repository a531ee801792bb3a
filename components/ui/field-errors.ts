import type { ActionError } from "@/lib/core/action-result";

function problemsOf({ message, details }: ActionError): [path: string, message: string][] {
  if (details.fields) return Object.entries(details.fields);
  return [[typeof details.field === "string" ? details.field : "", message]];
}

/** Sorts an error's messages into those for the form's fields and those that no field can show. */
export function placeErrors(error: ActionError, fieldNames: string[]) {
  const byField: Record<string, string> = {};
  const general: string[] = [];
  for (const [path, message] of problemsOf(error)) {
    const name =
      fieldNames.find((name) => name === path) ?? fieldNames.find((name) => path.startsWith(`${name}.`));
    if (name) byField[name] ??= message;
    else general.push(path && error.details.fields ? `${path}: ${message}` : message);
  }
  return { byField, general };
}
