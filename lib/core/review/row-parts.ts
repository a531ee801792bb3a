import { type ValuePath, withValueAt } from "@/lib/core/harness/option-sources";
import type { Dict, Value } from "@/lib/core/python/values";

export interface RowPart {
  path: ValuePath;
  value: Value;
}

/** Each part is tried by rendering the row, so a row of thousands is cut short. */
const MOST_PARTS = 300;

/** A row's columns and whatever is nested in them, outermost first. */
export function partsOf(row: Dict): RowPart[] {
  const parts: RowPart[] = [{ path: [], value: row }];
  for (const { path, value } of parts) {
    if (!(value instanceof Map || Array.isArray(value))) continue;
    for (const [key, item] of value.entries()) {
      if (parts.length > MOST_PARTS) break;
      parts.push({ path: [...path, key as string | number], value: item });
    }
  }
  return parts.slice(1);
}

export const replaced = (row: Dict, path: ValuePath, value: Value) => withValueAt(row, path, value) as Dict;

/** As a template would write it, such as `choices.text[2]`. */
export function pathName([column, ...rest]: ValuePath): string {
  return column + rest.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
}
