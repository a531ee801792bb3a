import { repr } from "@/lib/core/python/print";
import { type Dict, Float, type Value } from "@/lib/core/python/values";
import { readPlainScalar } from "./yaml-scalars";

/** PyYAML rejects these characters, or takes them for line breaks, unless they are escaped. */
const UNSAFE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** YAML that PyYAML and `readYaml` read back unchanged. A general writer quotes for YAML 1.2's types instead. */
export function writeYaml(mapping: Dict): string {
  return `${linesOf(mapping).join("\n")}\n`;
}

function linesOf(value: Value): string[] {
  if (value instanceof Map && value.size > 0) {
    return [...value].flatMap(([key, item]) =>
      isBlock(item)
        ? [`${inline(key)}:`, ...linesOf(item).map((line) => `  ${line}`)]
        : [`${inline(key)}: ${inline(item)}`],
    );
  }
  if (!Array.isArray(value) || !isBlock(value)) return [inline(value)];
  return value.flatMap((item) => linesOf(item).map((line, place) => (place ? "  " : "- ") + line));
}

function isBlock(value: Value): boolean {
  return value instanceof Map ? value.size > 0 : Array.isArray(value) && value.some(isBlock);
}

function inline(value: Value): string {
  if (typeof value === "string") {
    if (/^[A-Za-z_][\w./-]*$/.test(value) && readPlainScalar(value) === value) return value;
    const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(value).replace(UNSAFE, escaped);
  }
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (value instanceof Float)
    return repr(value)
      .replace(/^(-?\d)e/, "$1.0e")
      .replace(/inf|nan/, ".$&");
  return value instanceof Map ? "{}" : String(value);
}
