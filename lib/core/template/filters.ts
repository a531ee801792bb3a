import { str } from "@/lib/core/python/print";
import { compare, Float, integer, itemsOf, numberOf, type Value, ValueError } from "@/lib/core/python/values";
import { strip } from "@/lib/core/python/whitespace";
import { type Budget, STEP } from "./budget";
import { type Builtin, builtin, join, METHODS } from "./methods";
import { add, itemAt, slice, wholeNumber } from "./operators";
import { regexReplace } from "./regex-replace";
import { Missing, type Result } from "./scope";

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** A text filter is the method of the same name, applied to whatever the value prints as. */
const onText = (method: Builtin): Builtin => ({
  parameters: method.parameters,
  apply: (subject, args, budget) => method.apply(str(subject), args, budget),
});

const length = builtin("", (subject) => itemsOf(subject).length);

export const FILTERS: Record<string, Builtin> = {
  string: builtin("", str),
  trim: onText(METHODS.strip),
  lower: onText(METHODS.lower),
  upper: onText(METHODS.upper),
  capitalize: onText(METHODS.capitalize),
  replace: builtin("old new count", (subject, [old = null, replacement = null, limit], budget) =>
    METHODS.replace.apply(str(subject), [str(old), str(replacement), limit ?? -1], budget),
  ),
  regex_replace: regexReplace,
  int: builtin("default", (subject, [otherwise = 0]) => {
    if (typeof subject === "bigint") return subject;
    if (typeof subject === "string" && /^[+-]?\d{1,4300}$/.test(strip(subject)))
      return integer(strip(subject));
    const number = toNumber(subject);
    return Number.isFinite(number) ? integer(BigInt(Math.trunc(number)).toString()) : otherwise;
  }),
  float: builtin("default", (subject, [otherwise = new Float(0)]) =>
    Number.isNaN(toNumber(subject)) ? otherwise : new Float(toNumber(subject)),
  ),
  length,
  count: length,
  list: builtin("", (subject) => [...itemsOf(subject)]),
  first: builtin("", (subject) => present(itemsOf(subject)[0])),
  last: builtin("", (subject) => present(itemsOf(subject).at(-1))),
  reverse: builtin("", (subject) => slice(subject, [null, null, -1])),
  sum: builtin("", (subject) => itemsOf(subject).reduce<Value>((total, item) => add(total, item), 0)),
  sort: builtin("", (subject, _, budget) => {
    const folded = (item: Value) => (typeof item === "string" ? item.toLowerCase() : item);
    return [...itemsOf(subject)].sort((a, b) => compare(folded(budget.weigh(a)), folded(budget.weigh(b))));
  }),
  join: builtin("d attribute", (subject, [separator = "", attribute], budget) =>
    join(Array.from(pluck(subject, attribute, budget), str), str(separator), budget),
  ),
  map: builtin("filter attribute", (subject, [name, attribute], budget) => {
    if (name === undefined) return pluck(subject, present(attribute), budget);
    const filter = typeof name === "string" && Object.hasOwn(FILTERS, name) ? FILTERS[name] : undefined;
    if (!filter) throw new ValueError("map() names a filter that is not supported");
    return Array.from(itemsOf(subject), (item) => filter.apply(budget.weigh(item), [], budget));
  }),
};

export const TESTS: Record<string, (subject: Result) => boolean> = {
  defined: (subject) => !(subject instanceof Missing),
  undefined: (subject) => subject instanceof Missing,
  none: (subject) => subject === null,
  string: (subject) => typeof subject === "string",
  mapping: (subject) => subject instanceof Map,
  number: (subject) => !(subject instanceof Missing) && numberOf(subject) !== undefined,
};

export const range = builtin("start stop step", (_, [first = null, second, stride = 1], budget) => {
  const [start, stop] =
    second === undefined ? [0, wholeNumber(first)] : [wholeNumber(first), wholeNumber(second)];
  const step = wholeNumber(stride);
  if (step === 0) throw new ValueError("range() cannot have a step of 0");
  const size = Math.max(0, Math.ceil((stop - start) / step));
  budget.spend(size * STEP);
  return Array.from({ length: size }, (_, place) => start + place * step);
});

function toNumber(value: Value): number {
  if (typeof value !== "string") return numberOf(value) ?? Number.NaN;
  return DECIMAL.test(strip(value)) ? Number(strip(value)) : Number.NaN;
}

function pluck(list: Value, attribute: Value | undefined, budget: Budget): Value[] {
  if (attribute === undefined) return itemsOf(list);
  const path = str(attribute)
    .split(".")
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  return Array.from(itemsOf(list), (item) =>
    budget.weigh(path).reduce<Value>((value, key) => present(itemAt(value, key, budget)), item),
  );
}

function present(value: Value | undefined): Value {
  if (value === undefined) throw new ValueError("a filter asks for an item that is not there");
  return value;
}
