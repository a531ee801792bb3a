import Papa from "papaparse";
import { commonest, isBlank, type TableRow } from "@/lib/core/banks/table";
import { LIMITS } from "./limits";
import { tooLarge } from "./refusals";
import type { DataFile } from "./source";
import { readText } from "./text";

interface Dialect {
  delimiter: string;
  newline: "\n" | "\r";
}

const SEPARATORS = [",", "\t", ";", "|"];
/** Left around data that was copied out of a chat. */
const FENCE = /^```\w*$/;
/** Excel's way to state the separator, on a line of its own. */
const SEPARATOR_LINE = /^"?sep=(.)"?[^\S\r\n]*(?=[\r\n])/i;

/** Papa Parse's own guess counts a title or a ragged row against the right separator. */
function dialectOf(head: string): Dialect {
  const newline = /\r\n?|\n/.exec(head.replace(/"[^"]*"/g, ""))?.[0] === "\r" ? "\r" : "\n";
  const stated = SEPARATOR_LINE.exec(head)?.[1];
  if (stated) return { delimiter: stated, newline };
  const fits = SEPARATORS.filter((mark) => head.includes(mark)).map((mark) => {
    // Where a space comes before every quoted cell, it is part of the separator.
    const delimiter =
      head.includes(`${mark} "`) &&
      !head.includes(`${mark}"`) &&
      !new RegExp(`[${mark}]\\S`).test(head.replace(/"[^"]*"/g, ""))
        ? `${mark} `
        : mark;
    const widths = new RowCutter({ delimiter, newline }, 20).cut(head, true).map((row) => row.cells.length);
    const width = commonest(widths);
    const even = widths.filter((other) => other === width).length;
    const split = widths.filter((other) => other > 1).length;
    return { delimiter, width, fit: width > 1 ? (even + 2 * split) / widths.length : 0 };
  });
  const best = fits.sort((a, b) => b.fit - a.fit || b.width - a.width)[0];
  return { delimiter: best?.fit ? best.delimiter : ",", newline };
}

/** Cuts text into rows as it arrives, keeping count of lines. */
class RowCutter {
  pending = "";
  line = 1;

  constructor(
    private readonly dialect: Dialect,
    private readonly most = Infinity,
  ) {}

  cut(more: string, last: boolean): TableRow[] {
    const rows: TableRow[] = [];
    this.pending += more;
    while (this.#cutWellQuoted(rows, last) && this.#cutLooseLine(rows)) {}
    return rows;
  }

  /** Returns true if it stopped at a row with a stray quotation mark. */
  #cutWellQuoted(rows: TableRow[], last: boolean): boolean {
    const text = this.pending;
    let start = 0;
    let stray = false;
    const parser = new Papa.Parser({
      ...this.dialect,
      step: ({ data, errors, meta }: Papa.ParseStepResult<string[][]>) => {
        stray = errors.length > 0;
        if (stray || rows.length >= this.most) return parser.abort();
        this.#add(rows, { line: this.line, cells: data[0] ?? [] });
        for (let at = text.indexOf(this.dialect.newline, start); at >= 0 && at < meta.cursor; this.line++) {
          at = text.indexOf(this.dialect.newline, at + 1);
        }
        start = meta.cursor;
      },
    });
    parser.parse(text, 0, !last);
    this.pending = text.slice(start);
    return stray && rows.length < this.most;
  }

  /** A stray quotation mark would swallow the rows below it, so its line is read alone. */
  #cutLooseLine(rows: TableRow[]): boolean {
    const end = this.pending.indexOf(this.dialect.newline);
    const text = (end < 0 ? this.pending : this.pending.slice(0, end)).replace(/\r$/, "");
    const { data, errors } = Papa.parse<string[]>(text, this.dialect);
    const closed = errors.every((error) => error.code !== "MissingQuotes");
    const cells = closed ? (data[0] ?? []) : text.split(this.dialect.delimiter);
    this.#add(rows, { line: this.line++, cells, looseQuotes: true });
    this.pending = end < 0 ? "" : this.pending.slice(end + 1);
    return end >= 0;
  }

  #add(rows: TableRow[], row: TableRow): void {
    const { cells } = row;
    const final = cells.at(-1);
    if (final?.endsWith("\r")) cells[cells.length - 1] = final.replace(/\r\r?$/, "");
    if (!cells.every(isBlank) && !(cells.length === 1 && FENCE.test(`${cells[0]}`))) rows.push(row);
  }
}

/** The rows of a CSV or TSV file, whatever its separator, line ends and encoding. Empty rows are left out. */
export async function* readDelimited(file: DataFile): AsyncGenerator<TableRow[]> {
  let cutter: RowCutter | undefined;
  let waiting = "";
  for await (const text of readText(file)) {
    const first = !cutter;
    cutter ??= new RowCutter(dialectOf(text));
    waiting += first ? text.replace(SEPARATOR_LINE, "") : text;
    // A long row is scanned again only when it has doubled.
    if (waiting.length < cutter.pending.length && waiting.length + cutter.pending.length <= LIMITS.row)
      continue;
    yield cutter.cut(waiting, false);
    waiting = "";
    if (cutter.pending.length > LIMITS.row) {
      const fix = "Look for a quotation mark that is not closed.";
      throw tooLarge(`The row at line ${cutter.line} of ${file.name}`, LIMITS.row, fix);
    }
  }
  if (cutter) yield cutter.cut(waiting, true);
}
