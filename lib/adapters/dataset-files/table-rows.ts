import { columnNames, firstTableRow, isBlank, misalignment, type TableRow } from "@/lib/core/banks/table";
import { peek, writeBatches } from "./batches";
import { LIMITS } from "./limits";
import { badLine } from "./refusals";
import type { DataFile } from "./source";

/** As many rows as the `datasets` library looks at to type a column. */
const TYPING_ROWS = 10_000;
/** JSON's own grammar, so that `007` and `+1` stay text. */
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d{1,2})?$/;
const BOOLEAN = /^(?:true|false)$/i;

function cellWriter(sample: string[]): (cell: string) => string {
  const values = sample.map((cell) => cell.trim()).filter(Boolean);
  const kind = [NUMBER, BOOLEAN].find((pattern) => values.length && values.every((v) => pattern.test(v)));
  if (!kind) return JSON.stringify;
  return (cell) => {
    const value = cell.trim();
    if (kind.test(value)) return kind === BOOLEAN ? value.toLowerCase() : value;
    return value ? JSON.stringify(cell) : "null";
  };
}

/** Turns a table with a header into rows. A column of numbers or of true and false is typed; all else is text. */
export async function* tableToRows(
  file: DataFile,
  table: AsyncGenerator<TableRow[]>,
): AsyncGenerator<string[]> {
  const { head, all } = await peek(table, TYPING_ROWS);
  const header = firstTableRow(head.slice(0, 100));
  if (!header) return;
  if (header.cells.length > LIMITS.columns)
    throw badLine(file, header.line, "It has over 16,384 columns. Save the table as JSON Lines.");
  // A header typed as "a, b, c" shows that the space belongs to the separator.
  const spaced = header.cells.length > 1 && header.cells.slice(1).every((cell) => cell.startsWith(" "));
  const body = head.filter((row) => row.line > header.line);
  const columns = columnNames(header.cells).map((name, index) => {
    const sample = body.map((row) => row.cells[index] ?? "");
    const unused = isBlank(header.cells[index]) && sample.every(isBlank);
    return { name, key: `${JSON.stringify(name)}:`, index, unused, write: cellWriter(sample) };
  });
  const toRow = (row: TableRow): string => {
    const problem = misalignment(row, columns.length);
    if (problem) throw badLine(file, row.line, problem);
    let text = "";
    for (const { key, index, unused, write } of columns) {
      const cell = row.cells[index] ?? "";
      if (!unused || !isBlank(cell))
        text += `${text ? "," : ""}${key}${write(spaced ? cell.trimStart() : cell)}`;
    }
    return `{${text}}`;
  };
  for await (const batch of all) {
    const rows = batch.filter((row) => row.line > header.line);
    yield* writeBatches(rows.length, (place) => toRow(rows[place] as TableRow));
  }
}
