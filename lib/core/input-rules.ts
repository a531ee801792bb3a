import { z } from "zod";
import { figure } from "./text/numbers";

export const looksLikeId = (text: string) => z.uuid().safeParse(text).success;

/** One line of text. With `ifEmpty`, the message for none, it is required. */
export function oneLine(longest: number, ifEmpty?: string) {
  const text = z.string().trim();
  return (ifEmpty ? text.min(1, ifEmpty) : text)
    .max(longest, `Use at most ${longest} characters.`)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "Use one line of plain text.");
}

/** The name of something that is found by its name or its id. */
export const findableName = (name: z.ZodString) =>
  name.refine((text) => !looksLikeId(text), "A name cannot look like an id.");

export function wholeNumber(least: number, most: number) {
  const error = `Enter a whole number from ${least} to ${figure(most)}.`;
  return z.int({ error }).min(least, error).max(most, error);
}
