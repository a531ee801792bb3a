import { Float, Tuple, type Value } from "./values";

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const NEEDS_ESCAPE = /(?! )[\\'\p{C}\p{Z}]/gu;

/** Python's `str`. */
export function str(value: Value): string {
  return typeof value === "string" ? value : repr(value);
}

/** Python's `repr`. */
export function repr(value: Value): string {
  if (typeof value === "string") return quote(value);
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value instanceof Float) return floatText(value.value);
  if (value instanceof Map) {
    return `{${[...value].map(([key, item]) => `${repr(key)}: ${repr(item)}`).join(", ")}}`;
  }
  if (!Array.isArray(value)) return String(value);
  const items = Array.from(value, repr).join(", ");
  return value instanceof Tuple ? `(${items}${value.length === 1 ? "," : ""})` : `[${items}]`;
}

/** JSON text that keeps 2.0 apart from 2, and the order of keys. */
export function toJson(value: Value): string {
  if (Array.isArray(value)) return `[${Array.from(value, toJson).join(",")}]`;
  if (value instanceof Map) {
    return `{${[...value].map(([key, item]) => `${JSON.stringify(str(key))}:${toJson(item)}`).join(",")}}`;
  }
  if (value instanceof Float) return Number.isFinite(value.value) ? repr(value) : "null";
  return typeof value === "bigint" ? String(value) : JSON.stringify(value);
}

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(NEEDS_ESCAPE, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : "'";
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    const [letter, width] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
    return ESCAPES[character] ?? `\\${letter}${hex.padStart(width, "0")}`;
  });
  return mark + body + mark;
}

function floatText(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value < 0 ? "-inf" : "inf";
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}
