import type { FilterRules, Removals } from "./recipe";

export type Row = Record<string, unknown>;

const BLANK = /_{10}/;
const NOT_ASCII = /[\u0080-\uffff]/;
/** Quotes, primes, dashes, the ellipsis, and spaces and soft hyphens that word processors put in. */
const FOLDS: [RegExp, string][] = [
  [/[\u2018-\u201b\u2032\u02bc]/g, "'"],
  [/[\u201c-\u201f\u2033\u00ab\u00bb]/g, '"'],
  [/[\u2010-\u2015\u2212]/g, "-"],
  [/\u2026/g, "..."],
  [/[\u00a0\u2000-\u200a\u202f]/g, " "],
  [/[\u00ad\u200b\ufeff]/g, ""],
];

/** A cell as words: lists and objects give their values, and an empty cell nothing. */
function cellText(cell: unknown): string {
  if (typeof cell === "string") return cell;
  if (cell === null || cell === undefined) return "";
  return typeof cell === "object" ? Object.values(cell).map(cellText).join("\n") : String(cell);
}

export const cellOf = (row: Row, column: string) => (Object.hasOwn(row, column) ? cellText(row[column]) : "");

export const textOf = (row: Row, columns: string[]) =>
  columns
    .map((column) => cellOf(row, column))
    .join("\n")
    .trim();

/** Remembers texts by 64-bit hashes, without their case and spacing. Says whether each was seen before. */
function createRepeatFinder(mostTexts: number) {
  const slots = 2 ** Math.ceil(Math.log2(mostTexts * 1.5 + 1));
  const table = new Int32Array(slots * 2);
  return (given: string): boolean => {
    const text = given.toLowerCase();
    let [first, second, gap] = [0x811c9dc5 | 0, 0x9747b28c | 0, 0];
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= 32) {
        gap = 1 << 16;
        continue;
      }
      first = Math.imul(first ^ code ^ gap, 0x9e3779b1);
      first ^= first >>> 15;
      second = Math.imul(second ^ code ^ gap, 0x85ebca6b);
      second ^= second >>> 13;
      gap = 0;
    }
    second ||= 1;
    let slot = first & (slots - 1);
    for (; table[slot * 2 + 1] !== 0; slot = (slot + 1) & (slots - 1)) {
      if (table[slot * 2] === first && table[slot * 2 + 1] === second) return true;
    }
    table[slot * 2] = first;
    table[slot * 2 + 1] = second;
    return false;
  };
}

/** Says why each row in turn is dropped, if it is. A row counts under the first rule that it breaks. */
export function createFilter(
  recipe: { filters: FilterRules; text: string[]; shown: string[] },
  rows: number,
) {
  const { blanks, nonAscii, duplicates } = recipe.filters;
  const repeats = createRepeatFinder(duplicates ? rows : 0);
  return (row: Row): keyof Removals | undefined => {
    if (textOf(row, recipe.text) === "") return "empty";
    let text = textOf(row, recipe.shown);
    if (blanks && BLANK.test(text)) return "blanks";
    if (NOT_ASCII.test(text)) {
      if (nonAscii === "drop") return "nonAscii";
      text = FOLDS.reduce((folded, [marks, plain]) => folded.replace(marks, plain), text);
      if (nonAscii === "fold" && NOT_ASCII.test(text)) return "nonAscii";
    }
    return duplicates && repeats(text) ? "duplicates" : undefined;
  };
}
