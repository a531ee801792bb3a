import { equals, itemsOf, kindOf, Tuple, type Value, ValueError } from "@/lib/core/python/values";
import { lstrip, rstrip, splitWords, strip } from "@/lib/core/python/whitespace";
import { type Budget, STEP } from "./budget";
import { text, wholeNumber } from "./operators";

/** A method or filter. Parameters are Python's names, in order; one that is not passed is undefined. */
export interface Builtin {
  parameters: string[];
  apply(subject: Value, args: (Value | undefined)[], budget: Budget): Value;
}

export function builtin(parameters: string, apply: Builtin["apply"]): Builtin {
  return { parameters: splitWords(parameters), apply };
}

const affixes = (given: Value) => (given instanceof Tuple ? Array.from(given, text) : [text(given)]);

export const METHODS = {
  strip: builtin("chars", (subject, [chars]) => trim(text(subject), chars, strip)),
  lstrip: builtin("chars", (subject, [chars]) => trim(text(subject), chars, lstrip)),
  rstrip: builtin("chars", (subject, [chars]) => trim(text(subject), chars, rstrip)),
  lower: builtin("", (subject) => text(subject).toLowerCase()),
  upper: builtin("", (subject) => text(subject).toUpperCase()),
  capitalize: builtin("", (subject) => capitalize(text(subject))),
  startswith: builtin("prefix", (subject, [part = null]) =>
    affixes(part).some((prefix) => text(subject).startsWith(prefix)),
  ),
  endswith: builtin("suffix", (subject, [part = null]) =>
    affixes(part).some((suffix) => text(subject).endsWith(suffix)),
  ),
  split: builtin("sep maxsplit", (subject, [separator = null, limit = -1], budget) => {
    if (separator === null) return splitWords(text(subject), wholeNumber(limit));
    if (separator === "") throw new ValueError("split needs a separator that is not empty");
    return cut(text(subject), text(separator), wholeNumber(limit), budget);
  }),
  replace: builtin("old new count", (subject, [old = null, replacement = null, limit = -1], budget) =>
    join(cut(text(subject), text(old), wholeNumber(limit), budget), text(replacement), budget),
  ),
  join: builtin("iterable", (subject, [items = null], budget) =>
    join(Array.from(itemsOf(items), text), text(subject), budget),
  ),
  find: builtin("sub", (subject, [part = null], budget) => find(text(subject), part, budget)),
  index: builtin("value", (subject, [part = null], budget) => {
    const place = find(subject, part, budget);
    if (place < 0) throw new ValueError("index() does not find the value that it looks for");
    return place;
  }),
  get: builtin("key default", (subject, [key = null, otherwise = null]) =>
    mapping(subject).has(key) ? (mapping(subject).get(key) ?? null) : otherwise,
  ),
  keys: builtin("", (subject) => [...mapping(subject).keys()]),
  values: builtin("", (subject) => [...mapping(subject).values()]),
  items: builtin("", (subject) => Array.from(mapping(subject), (entry) => Tuple.from(entry))),
};

export function join(pieces: string[], separator: string, budget: Budget): string {
  budget.spend(pieces.length * (STEP + separator.length));
  return pieces.join(separator);
}

/** The pieces around the first `limit` occurrences of a separator; an empty one occurs at every gap. */
function cut(whole: string, separator: string, limit: number, budget: Budget): string[] {
  budget.search(whole, separator);
  const pieces = separator ? whole.split(separator) : ["", ...whole, ""];
  if (limit < 0 || limit >= pieces.length) return pieces;
  return [...pieces.slice(0, limit), pieces.slice(limit).join(separator)];
}

function find(subject: Value, part: Value, budget: Budget): number {
  if (Array.isArray(subject)) return subject.findIndex((item) => equals(item, part));
  budget.search(text(subject), text(part));
  const place = text(subject).indexOf(text(part));
  return place < 0 ? -1 : [...text(subject).slice(0, place)].length;
}

function trim(whole: string, chars: Value | undefined, side: typeof strip): string {
  if (chars === undefined || chars === null) return side(whole);
  const unwanted = new Set(text(chars));
  const characters = [...whole];
  const kept = (character: string) => !unwanted.has(character);
  if (!characters.some(kept)) return "";
  const start = side === rstrip ? 0 : characters.findIndex(kept);
  return characters.slice(start, side === lstrip ? undefined : characters.findLastIndex(kept) + 1).join("");
}

function capitalize(whole: string): string {
  const [first = ""] = whole;
  // A letter such as "ß" becomes two capitals, of which title case keeps one.
  const [capital = "", ...others] = first.toUpperCase();
  return capital + others.join("").toLowerCase() + whole.toLowerCase().slice(first.toLowerCase().length);
}

function mapping(value: Value) {
  if (value instanceof Map) return value;
  throw new ValueError(`a mapping is needed, not ${kindOf(value)}`);
}
