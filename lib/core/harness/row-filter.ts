import { str } from "@/lib/core/python/print";
import type { TaskDefinition } from "./definition";
import { type Columns, type Field, RowProblem } from "./fields";

export function compileRowFilter(filter: TaskDefinition["rowFilter"], columns: Columns): Field<boolean> {
  if (typeof filter === "string") {
    const render = columns.template("row_filter", filter);
    return (row) => {
      const verdict = render(row).trim();
      if (verdict === "True" || verdict === "False") return verdict === "True";
      throw new RowProblem("row_filter", 'must print True or False, as "{{ level > 2 }}" does.');
    };
  }
  const tests = Object.entries(filter ?? {}).map(([name, values]): Field<boolean> => {
    const [column, kept] = [columns.column("row_filter", name), new Set(values)];
    return (row) => kept.has(str(column(row)));
  });
  return (row) => tests.every((test) => test(row));
}
