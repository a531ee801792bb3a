import type { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import type { NamedStep } from "@/lib/core/harness/definition";

export function unsupported(subject: string, supported: Iterable<string>): Refusal {
  return new Refusal("invalid", `${subject} is not supported. Use one of: ${[...supported].join(", ")}.`);
}

/** The keys written beside a metric or filter, checked, with their defaults. */
export function readOptions<Schema extends z.ZodType>(
  schema: Schema,
  { name, options }: NamedStep,
): z.output<Schema> {
  const parsed = schema.safeParse(options);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Refusal(
    "invalid",
    issue?.code === "unrecognized_keys"
      ? `The option "${issue.keys[0]}" of ${name} is not supported. Check its spelling, or remove it.`
      : `The option "${String(issue?.path[0])}" of ${name} cannot be used. ${issue?.message}.`,
  );
}
