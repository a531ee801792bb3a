/** A float, kept apart from the integers because Python prints 2.0 and 2 differently. */
export class Float {
  constructor(readonly value: number) {}
}

export class Tuple extends Array<Value> {}

export type Dict = Map<Value, Value>;

/** A Python value. A `number` is an integer, and a `bigint` one too large for it. */
export type Value = null | boolean | number | bigint | Float | string | Value[] | Dict;

/** Where Python would raise. The message never quotes a value, which may be a question's text. */
export class ValueError extends Error {}

export function integer(digits: string): number | bigint {
  const value = Number(digits);
  return Number.isSafeInteger(value) ? value || 0 : BigInt(digits);
}

/** The numeric value of an integer, a float or a boolean. */
export function numberOf(value: Value): number | undefined {
  if (value instanceof Float) return value.value;
  return typeof value === "number" || typeof value === "boolean" ? Number(value) : undefined;
}

export function kindOf(value: Value): string {
  if (value === null) return "an empty value";
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "true or false";
  if (Array.isArray(value)) return "a list";
  return value instanceof Map ? "a mapping" : "a number";
}

export function isTruthy(value: Value): boolean {
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map) return value.size > 0;
  return value instanceof Float ? value.value !== 0 : Boolean(value);
}

export function equals(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    const alike = left instanceof Tuple === right instanceof Tuple && left.length === right.length;
    return alike && left.every((item, place) => equals(item, right[place] ?? null));
  }
  if (left instanceof Map && right instanceof Map) {
    const shared = ([key, item]: [Value, Value]) => right.has(key) && equals(item, right.get(key) ?? null);
    return left.size === right.size && [...left].every(shared);
  }
  const number = numberOf(left);
  return number !== undefined && number === numberOf(right);
}

/** Negative, zero or positive, as for sorting. Text is ordered by code point. */
export function compare(left: Value, right: Value): number {
  if (typeof left === "string" && typeof right === "string") {
    let place = 0;
    while (place < left.length && left[place] === right[place]) place++;
    return (left.codePointAt(place) ?? -1) - (right.codePointAt(place) ?? -1);
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    const place = left.findIndex((item, at) => at < right.length && !equals(item, right[at] ?? null));
    return place < 0 ? left.length - right.length : compare(left[place] ?? null, right[place] ?? null);
  }
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a === undefined || b === undefined) {
    throw new ValueError(`${kindOf(left)} cannot be compared with ${kindOf(right)}`);
  }
  return a === b ? 0 : a - b;
}

/** What a `for` loop visits: a list's items, a text's code points or a mapping's keys. */
export function itemsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (typeof value === "string") return [...value];
  if (value instanceof Map) return [...value.keys()];
  throw new ValueError(`${kindOf(value)} has no items`);
}

/** As `JSON.parse` would give it, without the float distinction. */
export function toPlain(value: Value): unknown {
  if (value instanceof Float) return value.value;
  if (Array.isArray(value)) return Array.from(value, toPlain);
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [key, toPlain(item)]));
  return typeof value === "bigint" ? Number(value) : value;
}

/** The reverse of `toPlain`. Keys whose value is `undefined` are left out. */
export function fromPlain(plain: unknown): Value {
  if (typeof plain === "number") return Number.isInteger(plain) ? plain : new Float(plain);
  if (typeof plain === "string" || typeof plain === "boolean") return plain;
  if (Array.isArray(plain)) return plain.map(fromPlain);
  if (typeof plain !== "object" || plain === null) return null;
  const entries = Object.entries(plain).filter(([, item]) => item !== undefined);
  return new Map(entries.map(([key, item]) => [key, fromPlain(item)]));
}
