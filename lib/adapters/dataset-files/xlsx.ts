import { format, isDateFormat } from "numfmt";
import { isBlank, type TableRow } from "@/lib/core/banks/table";
import { Refusal } from "@/lib/core/errors";
import { listSome } from "@/lib/core/text/lists";
import { firstOf } from "./batches";
import { expansionCounter } from "./expansion";
import { LIMITS } from "./limits";
import { streamXml } from "./office-xml";
import { tooLarge } from "./refusals";
import type { DataFile } from "./source";
import { CellText, readNumberFormats, readSharedStrings, readWorkbook, type Sheet } from "./workbook";
import { fromArchive, withArchive } from "./zip";

const FORMAT = "an Excel workbook";

function columnIndex(reference: string): number {
  let index = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) index = index * 26 + reference.charCodeAt(at) - 64;
  return index - 1;
}

function numberText(
  stored: string,
  pattern: string | undefined,
  dateShift: number,
  asShown: boolean,
): string {
  const value = Number(stored);
  if (stored === "" || Number.isNaN(value)) return stored;
  const isDate = pattern !== undefined && isDateFormat(pattern);
  if (pattern !== undefined && asShown) {
    return format(pattern, isDate ? value + dateShift : value, { throws: false, invalid: stored }).trim();
  }
  if (isDate && value < 1) return format("hh:mm:ss", value);
  if (isDate) return format(value % 1 ? 'yyyy-mm-dd"T"hh:mm:ss' : "yyyy-mm-dd", value + dateShift);
  // Excel stores 17 digits and shows 15, so that 0.1 + 0.2 looks like 0.3.
  return asShown ? String(Number(value.toPrecision(15))) : String(value);
}

/**
 * Streams a sheet's rows. With `asShown`, numbers read as Excel shows them: an option typed as 25% is
 * stored as 0.25.
 */
export function readSheet(file: DataFile, sheet: Sheet, asShown: boolean): AsyncGenerator<TableRow[]> {
  return withArchive(file, FORMAT, async function* (archive) {
    const { dateShift } = await readWorkbook(archive);
    const formats = await readNumberFormats(archive);
    const strings = await readSharedStrings(archive);
    const content = new CellText();
    const count = expansionCounter(file);
    const rows: TableRow[] = [];
    let row: TableRow = { line: 0, cells: [] };
    let cell: Record<string, string> = {};
    let [column, rowLength] = [-1, 0];
    const value = (stored: string): string => {
      if (cell.t === "s") return (stored && strings[Number(stored)]) ?? "";
      if (cell.t === "b") return stored === "1" ? "TRUE" : "FALSE";
      return (cell.t ?? "n") === "n"
        ? numberText(stored, formats[Number(cell.s)], dateShift, asShown)
        : stored;
    };
    const pieces = streamXml(archive.read(sheet.part), {
      open(element, attributes) {
        content.open(element);
        if (element === "row")
          [row, column, rowLength] = [{ line: Number(attributes.r ?? row.line + 1), cells: [] }, -1, 0];
        if (element === "c")
          [cell, column] = [attributes, attributes.r ? columnIndex(attributes.r) : column + 1];
      },
      text: content.text,
      close(element) {
        content.close(element);
        if (element === "row" && !row.cells.every(isBlank)) rows.push(row);
        const text = element === "c" && value(content.take());
        if (!text) return;
        if (column >= LIMITS.columns) throw new Error("A cell lies outside the sheet");
        rowLength += text.length;
        if (rowLength > LIMITS.row)
          throw tooLarge(`Row ${row.line} of ${file.name}`, LIMITS.row, "Shorten it.");
        count(text.length);
        while (row.cells.length < column) row.cells.push("");
        row.cells[column] = text;
      },
    });
    for await (const _ of pieces) if (rows.length) yield rows.splice(0);
  });
}

/** The sheet of that name, or else every visible sheet; and the names of all. */
export async function findSheets(
  file: DataFile,
  name?: string,
): Promise<{ sheets: Sheet[]; names: string[] }> {
  const all = (await fromArchive(file, FORMAT, readWorkbook)).sheets;
  const names = all.map((sheet) => sheet.name);
  const sheets = all.filter((sheet) =>
    name ? sheet.name.toLowerCase() === name.toLowerCase() : !sheet.hidden,
  );
  if (sheets.length) return { sheets, names };
  throw chooseSheet(`${file.name} has no sheet ${name ? `"${name}"` : "that is visible"}`, names);
}

function chooseSheet(problem: string, sheets: string[]): Refusal {
  return new Refusal("invalid", `${problem}. Choose one with --sheet: ${listSome(sheets, 12)}.`, {
    details: { field: "sheet", sheets },
  });
}

/** The rows of the sheet named, or of the only sheet that has any. */
export async function* readOnlySheet(file: DataFile, name?: string): AsyncGenerator<TableRow[]> {
  const { sheets } = await findSheets(file, name);
  const used: Sheet[] = [];
  for (const sheet of sheets) {
    if (sheets.length === 1 || (await firstOf(readSheet(file, sheet, false), 1)).length) used.push(sheet);
  }
  if (used.length > 1)
    throw chooseSheet(
      `${file.name} has several sheets`,
      used.map((sheet) => sheet.name),
    );
  if (used[0]) yield* readSheet(file, used[0], false);
}
