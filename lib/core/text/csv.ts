export type CsvCell = string | number | boolean | null | undefined;

// Spreadsheets skip leading white space, and East Asian editions read the full-width signs too.
const STARTS_FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
// Where the list separator is a semicolon or a tab, a spreadsheet ignores our quotes and splits the cell there.
const FORMULA_AFTER_SEPARATOR = /([;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g;

function csvCell(cell: CsvCell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = (STARTS_FORMULA.test(cell) ? `'${cell}` : cell).replace(FORMULA_AFTER_SEPARATOR, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One line of RFC 4180 CSV. Text that a spreadsheet would run gets a leading apostrophe; numbers do not. */
export function csvLine(cells: readonly CsvCell[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

/** Without this mark at the start of a file, Excel does not read it as UTF-8. */
export const CSV_START = "\uFEFF";
export const CSV_TYPE = "text/csv; charset=utf-8";
