import { str } from "@/lib/core/python/print";
import { Random } from "@/lib/core/python/random";
import { type Dict, kindOf, type Value } from "@/lib/core/python/values";
import type { OptionRules } from "./definition";
import { type Columns, RowProblem } from "./fields";
import { parsePath, type ValuePath, valueAt, withValueAt } from "./option-sources";

/** For each place in the prompt, the place that its option has in the row. */
export type Order = number[];

/** Reads a row's options, and gives the row with them in another order. */
export class OptionReader {
  private readonly paths: ValuePath[];
  private readonly isList: boolean;

  constructor(
    private readonly rules: OptionRules,
    columns: Columns,
  ) {
    this.isList = typeof rules.source === "string";
    this.paths = [rules.source].flat().map((written) => parsePath(written, columns.names));
    for (const [column] of this.paths) columns.require("options_column", String(column));
  }

  texts(row: Dict): string[] {
    return this.values(row).map(str);
  }

  /** The order before any rotation: null if it is the row's own. It depends on the seed and position alone. */
  shuffled(count: number, position: number): Order | null {
    const seed = this.rules.shuffleSeed;
    return seed === null ? null : new Random(seed, position).sample(unmoved(count), count);
  }

  reorder(row: Dict, order: Order): Dict {
    const values = this.values(row);
    const moved = order.map((place) => values[place] ?? null);
    const parts = this.isList ? [moved] : moved;
    return this.paths.reduce<Value>(
      (changed, path, place) => withValueAt(changed, path, parts[place] ?? null),
      row,
    ) as Dict;
  }

  private values(row: Dict): Value[] {
    const values = this.paths.map((path) => valueAt(row, path));
    if (!this.isList) return values;
    const [list = null] = values;
    if (Array.isArray(list)) return list;
    throw new RowProblem(
      "options_column",
      `(column ${this.rules.source}) must be a list, but is ${kindOf(list)}.`,
    );
  }
}

export function unmoved(count: number): Order {
  return Array.from({ length: count }, (_, place) => place);
}

/** Every option moves `places` further down, and the last ones come round to the top. */
export function rotated(order: Order, places: number): Order {
  return [...order.slice(order.length - places), ...order.slice(0, order.length - places)];
}
