/** Work on JSON as text: parsing it would reorder integer-like keys, round long integers and turn 2.0 into 2. */
import { Refusal } from "@/lib/core/errors";
import { LIMITS } from "./limits";

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const STRING_OR_SPACE = new RegExp(`(${STRING})|[ \\t\\r\\n]+`, "g");
const STRING_OR_NOT_A_NUMBER = new RegExp(`(${STRING})|NaN|-?Infinity`, "g");

export function compact(json: string): string {
  return json.replace(STRING_OR_SPACE, "$1");
}

/** Python writes NaN and Infinity, which JSON does not have. */
export function withoutNonFinite(json: string): string {
  return json.replace(STRING_OR_NOT_A_NUMBER, (_, string?: string) => string ?? "null");
}

function stringEnd(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return -1;
}

/** The place just after the value that begins at `start`, or -1 if it does not end before `until`. */
export function valueEnd(json: string, start: number, until = json.length): number {
  let depth = 0;
  for (let at = start; at < until; at++) {
    const mark = json[at];
    if (mark === '"') {
      at = stringEnd(json, at) - 1;
      if (at < 0) return -1;
      if (depth === 0) return at + 1;
    } else if (mark === "{" || mark === "[") {
      if (++depth > LIMITS.depth)
        throw new Refusal("too_large", `A row is nested more than ${LIMITS.depth} deep. Flatten it.`);
    } else if (depth === 0 && (mark === "," || mark === "}" || mark === "]")) return at;
    else if ((mark === "}" || mark === "]") && --depth === 0) return at + 1;
  }
  return -1;
}

/** The keys of a valid JSON object in their order, each with the text of its value. */
export function members(object: string): [key: string, json: string][] {
  const found: [string, string][] = [];
  for (let key = object.indexOf('"'); key >= 0; ) {
    const keyEnd = stringEnd(object, key);
    const start = object.indexOf(":", keyEnd) + 1;
    const end = valueEnd(object, start);
    found.push([JSON.parse(object.slice(key, keyEnd)), object.slice(start, end).trim()]);
    key = object.indexOf('"', end);
  }
  return found;
}

export function objectText(entries: Iterable<readonly [key: string, json: string]>): string {
  return `{${Array.from(entries, ([key, json]) => `${JSON.stringify(key)}:${json}`).join(",")}}`;
}

/** A float as Python writes it, so that a whole one stays a float. JSON has no NaN or infinity. */
export function floatText(value: number): string {
  if (!Number.isFinite(value)) return "null";
  const text = Object.is(value, -0) ? "-0" : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
