/** One row of a spreadsheet or delimited file that has something in it. */
export interface TableRow {
  /** The line of the file, or the row of the sheet, where it starts. */
  line: number;
  cells: string[];
  /** Its quotation marks break the rules of CSV, so it holds only if its cells come out as many as the header's. */
  looseQuotes?: boolean;
}

export function isBlank(cell: string | undefined): boolean {
  return cell === undefined || cell.trim() === "";
}

/** The value that occurs most often; the largest, if several do. */
export function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || b - a)[0]?.[0] ?? 0;
}

const extent = ({ cells }: TableRow): number => cells.findLastIndex((cell) => !isBlank(cell)) + 1;
const filled = ({ cells }: TableRow): number => cells.filter((cell) => !isBlank(cell)).length;

/** The first row that is not a title: a title stops short of the table's width and fills half of it at most. */
export function firstTableRow(head: TableRow[]): TableRow | undefined {
  const width = commonest(head.map(extent));
  return head.find((row) => extent(row) >= width || filled(row) > Math.max(1, width / 2));
}

/** Names for a header's cells, trimmed and all different. A nameless column is called by its number. */
export function columnNames(cells: string[]): string[] {
  const names = new Set<string>();
  const copies = new Map<string, number>();
  for (const [index, cell] of cells.entries()) {
    const base = cell.trim() || `column ${index + 1}`;
    let name = base;
    while (names.has(name)) {
      copies.set(base, (copies.get(base) ?? 0) + 1);
      name = `${base}.${copies.get(base)}`;
    }
    names.add(name);
  }
  return [...names];
}

/** Why the row's cells cannot be trusted to lie under their headers, if they cannot. */
export function misalignment(row: TableRow, width: number): string | undefined {
  if (row.looseQuotes && (row.cells.length !== width || row.cells.join("").split('"').length % 2 === 0)) {
    return 'A quotation mark is not closed. Inside a quoted cell, write one as "".';
  }
  if (row.cells.length > width && extent(row) > width) {
    return `It has ${extent(row)} cells and the header has ${width}. Put quotes around text that holds the separator.`;
  }
  return undefined;
}
