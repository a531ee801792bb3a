import type { Entry } from "./draft";
import type { BankOptions } from "./options";
import { type Recognition, recogniseColumns, trial } from "./recognise-columns";
import { columnNames, commonest, firstTableRow, isBlank, type TableRow } from "./table";
import { tableReader } from "./table-entries";

/** How many rows are looked at to recognise a table, and how many of them may lie above its header. */
export const SAMPLE_ROWS = 200;
const TITLE_ROWS = 30;
const MOST_COLUMNS = 1000;

export interface RecognisedTable extends Recognition {
  /** The line of the first row below the header. */
  start: number;
  /** Which columns have a header of their own. */
  named: boolean[];
}

function under(header: TableRow, head: TableRow[], given: BankOptions): RecognisedTable {
  const sample = head.filter((row) => row.line > header.line);
  const recognition = recogniseColumns(columnNames(header.cells), sample, given);
  return { ...recognition, start: header.line + 1, named: header.cells.map((cell) => !isBlank(cell)) };
}

/** A table with no header: perhaps a number, then the question, its options and its key. */
function headerless(first: TableRow, head: TableRow[], given: BankOptions): RecognisedTable | undefined {
  const sample = head.filter((row) => row.line >= first.line);
  const width = commonest(sample.map(({ cells }) => cells.findLastIndex((cell) => !isBlank(cell)) + 1));
  const headers = columnNames(Array(width).fill(""));
  const question = first.cells.findIndex((cell) => /\S\s+\S|\?/.test(cell));
  const usual = {
    questionColumn: headers[question],
    optionColumns: headers.slice(question + 1, -1),
    answerColumn: headers.at(-1),
  };
  const byNumber = [given.questionColumn, given.answerColumn, ...(given.optionColumns ?? [])].some((name) =>
    /^column \d+$/i.test(name ?? ""),
  );
  if (!byNumber && (question < 0 || question > 1 || usual.optionColumns.length < 2)) return undefined;
  const { questionColumn = usual.questionColumn, optionColumns = usual.optionColumns } = given;
  const answerColumn = given.answerColumn ?? usual.answerColumn;
  const recognition = recogniseColumns(headers, sample, { questionColumn, optionColumns, answerColumn });
  const rows = recognition.mapping ? trial(sample, recognition.mapping) : [];
  if (!rows[0] || rows.filter(Boolean).length < rows.length * 0.8) return undefined;
  return { ...recognition, start: first.line, named: [] };
}

/** Finds a bank's header among the first rows of a table, and what its columns hold. */
export function recogniseTable(rows: TableRow[], given: BankOptions): RecognisedTable | undefined {
  const head = rows.slice(0, SAMPLE_ROWS).map((row) => ({ ...row, cells: row.cells.slice(0, MOST_COLUMNS) }));
  const first = firstTableRow(head);
  if (!first) return undefined;
  for (const header of head.slice(0, TITLE_ROWS)) {
    const table = under(header, head, given);
    if (table.isBank) return table;
  }
  return headerless(first, head, given) ?? under(first, head, given);
}

/** Reads batches of the table's rows. Nothing can be read while its columns are in doubt. */
export function entryReader(table: RecognisedTable, sheet?: string): (rows: TableRow[]) => Entry[] {
  if (!table.mapping) return () => [];
  const read = tableReader(table.mapping, table.named, sheet);
  return (rows) => rows.filter((row) => row.line >= table.start).map(read);
}
