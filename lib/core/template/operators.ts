import { str } from "@/lib/core/python/print";
import {
  compare,
  equals,
  Float,
  itemsOf,
  kindOf,
  numberOf,
  Tuple,
  type Value,
  ValueError,
} from "@/lib/core/python/values";
import type { Budget } from "./budget";

type Operator = (left: Value, right: Value, budget: Budget) => Value;

export const COMPARISONS = new Map<string, Operator>([
  ["==", equals],
  ["!=", (left, right) => !equals(left, right)],
  ["<", (left, right) => compare(left, right) < 0],
  ["<=", (left, right) => compare(left, right) <= 0],
  [">", (left, right) => compare(left, right) > 0],
  [">=", (left, right) => compare(left, right) >= 0],
  ["in", isIn],
  ["not in", (left, right, budget) => !isIn(left, right, budget)],
]);

export const OPERATORS = new Map<string, Operator>([
  ...COMPARISONS,
  ["~", (left, right) => str(left) + str(right)],
  ["+", add],
  ["-", (left, right) => calculate("-", left, right, (a, b) => a - b)],
  ["*", multiply],
  [
    "/",
    (left, right) => new Float(numberOf(calculate("/", float(left), right, (a, b) => a / divisor(b))) ?? 0),
  ],
  ["//", (left, right) => calculate("//", left, right, (a, b) => Math.round((a - modulo(a, b)) / b))],
  ["%", (left, right) => calculate("%", left, right, modulo)],
]);

export function add(left: Value, right: Value): Value {
  if (typeof left === "string" && typeof right === "string") return left + right;
  if (Array.isArray(left) && Array.isArray(right) && left instanceof Tuple === right instanceof Tuple) {
    return left.concat(right);
  }
  return calculate("+", left, right, (a, b) => a + b);
}

export function negate(value: Value): Value {
  return calculate("-", 0, value, (_, b) => -b);
}

/** `container[key]`, or undefined where Python finds nothing. */
export function itemAt(container: Value, key: Value, budget: Budget): Value | undefined {
  if (container instanceof Map) return container.get(key);
  if (typeof key !== "number" && typeof key !== "boolean") return undefined;
  if (typeof container === "string") return [...budget.weigh(container)].at(Number(key));
  return Array.isArray(container) ? container.at(Number(key)) : undefined;
}

export function slice(sequence: Value, [start = null, stop = null, stride = null]: Value[]): Value {
  if (sequence instanceof Map) throw new ValueError("a mapping cannot be sliced");
  const items = itemsOf(sequence);
  const step = stride === null ? 1 : wholeNumber(stride);
  if (step === 0) throw new ValueError("a slice cannot have a step of 0");
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const bound = (given: Value, otherwise: number) => {
    if (given === null) return otherwise;
    const place = wholeNumber(given);
    return Math.max(lowest, Math.min(highest, place < 0 ? place + items.length : place));
  };
  const end = bound(stop, step > 0 ? highest : lowest);
  const kept: Value[] = sequence instanceof Tuple ? new Tuple() : [];
  for (let place = bound(start, step > 0 ? lowest : highest); (end - place) * step > 0; place += step) {
    kept.push(items[place] ?? null);
  }
  return typeof sequence === "string" ? kept.join("") : kept;
}

export function wholeNumber(value: Value): number {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  throw new ValueError(`a whole number is needed, not ${kindOf(value)}`);
}

export function text(value: Value): string {
  if (typeof value === "string") return value;
  throw new ValueError(`text is needed, not ${kindOf(value)}`);
}

function isIn(part: Value, whole: Value, budget: Budget): boolean {
  if (typeof whole !== "string") return itemsOf(whole).some((item) => equals(item, part));
  budget.search(whole, text(part));
  return whole.includes(text(part));
}

function multiply(left: Value, right: Value, budget: Budget): Value {
  const [sequence, count] = typeof right === "string" || Array.isArray(right) ? [right, left] : [left, right];
  if (typeof sequence !== "string" && !Array.isArray(sequence)) {
    return calculate("*", left, right, (a, b) => a * b);
  }
  const times = Math.max(0, wholeNumber(count));
  if (typeof sequence === "string") {
    budget.spend(sequence.length * times);
    return sequence.repeat(times);
  }
  const repeated = sequence.slice(0, 0);
  for (let done = 0; done < times; done++) for (const item of budget.weigh(sequence)) repeated.push(item);
  return repeated;
}

function calculate(
  symbol: string,
  left: Value,
  right: Value,
  apply: (a: number, b: number) => number,
): Value {
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a === undefined || b === undefined) {
    throw new ValueError(`${symbol} cannot be used on ${kindOf(left)} and ${kindOf(right)}`);
  }
  const result = apply(a, b);
  if (left instanceof Float || right instanceof Float) return new Float(result);
  if (!Number.isSafeInteger(result)) throw new ValueError("a number is too large");
  return result || 0;
}

function float(value: Value): Value {
  return typeof value === "number" || typeof value === "boolean" ? new Float(Number(value)) : value;
}

function divisor(value: number): number {
  if (value === 0) throw new ValueError("it divides by zero");
  return value;
}

/** Python's remainder has the divisor's sign. */
function modulo(a: number, b: number): number {
  const remainder = a % divisor(b);
  if (remainder === 0) return b < 0 ? -0 : 0;
  return remainder < 0 === b < 0 ? remainder : remainder + b;
}
