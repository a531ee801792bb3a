import { Refusal } from "./errors";

const MOST_VALUES = 100_000;
const DEEPEST = 100;

/** A schema reports every wrong item of a list before its length, so millions of them would fill the memory. */
export function checkRequestSize(input: unknown): void {
  let values = 0;
  function visit(value: unknown, depth: number): void {
    if (++values > MOST_VALUES)
      throw new Refusal("too_large", "The request holds over 100,000 values. Send it in parts.");
    // An upload's bytes are a stream, which has a limit of its own.
    if (typeof value !== "object" || value === null || Symbol.asyncIterator in value) return;
    if (depth > DEEPEST) throw new Refusal("too_large", `The request is nested more than ${DEEPEST} deep.`);
    for (const item of Array.isArray(value) ? value : Object.values(value)) visit(item, depth + 1);
  }
  visit(input, 1);
}
