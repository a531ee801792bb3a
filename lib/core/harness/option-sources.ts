import type { Dict, Value } from "@/lib/core/python/values";
import { Budget } from "@/lib/core/template/budget";
import { itemAt } from "@/lib/core/template/operators";
import type { RowTemplates } from "./definition";

export const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

export type ValuePath = (string | number)[];

const LABELLED_FIELD =
  /(?<![\p{L}\p{N}])([\p{L}\p{N}]{1,2})[.):\]]\s{0,3}\{\{ ?([\p{L}\p{N}_.[\]'"]+?)(?:\.[lr]?strip\(\)| ?\| ?trim)? ?\}\}/gu;

/** Finds each label's option in a template such as `A. {{choices[0]}}` or `(B) {{option_b}}`. */
export function inferOptionSource({ text, choices }: RowTemplates): string[] | null {
  if (typeof text !== "string" || !Array.isArray(choices) || choices.length < 2) return null;
  if (choices.length > LETTERS.length) return null;
  const fields = [...text.matchAll(LABELLED_FIELD)];
  const paths = choices.flatMap((choice) => {
    const label = choice.replace(/[\s().:]/g, "");
    const found = fields.filter((field) => field[1] === label);
    return found.length === 1 && found[0]?.[2] ? [found[0][2]] : [];
  });
  return new Set(paths).size === choices.length ? paths : null;
}

/** A column's name, or a way into one such as `choices.text` or `choices[0]`. */
export function parsePath(written: string, columns: readonly string[]): ValuePath {
  if (columns.includes(written)) return [written];
  const keys = written.split(/[.[\]'"]+/).filter(Boolean);
  return keys.map((key, place) => (place > 0 && /^\d+$/.test(key) ? Number(key) : key));
}

export function valueAt(row: Dict, path: ValuePath): Value {
  const budget = new Budget();
  return path.reduce<Value>((value, key) => itemAt(value, key, budget) ?? null, row);
}

/** A copy of the value with one part replaced. */
export function withValueAt(value: Value, [key, ...rest]: ValuePath, part: Value): Value {
  if (key === undefined) return part;
  if (value instanceof Map) return new Map(value).set(key, withValueAt(value.get(key) ?? null, rest, part));
  if (!Array.isArray(value)) return value;
  return value.map((item, place) => (place === key ? withValueAt(item, rest, part) : item));
}
