/** Options that share a cell or a line, or carry their own labels and marks. */
import { letterOf } from "./draft";

const QUOTED = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,'"]+/gs;
const ESCAPE = /\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|U(000\p{AHex}{5})|(.))/gsu;
const ESCAPED: Record<string, string> = {
  n: "\n",
  t: "\t",
  r: "\r",
  "'": "'",
  '"': '"',
  "\\": "\\",
  "/": "/",
};

function unquoted(item: string): string {
  if (!/^['"]/.test(item)) return item;
  return item.slice(1, -1).replace(ESCAPE, (whole, x, u, long, mark: string | undefined) => {
    return mark ? (ESCAPED[mark] ?? whole) : String.fromCodePoint(Number.parseInt(x ?? u ?? long, 16));
  });
}

/** A list as JSON, Python or NumPy prints it. */
export function listLiteral(cell: string): string[] | undefined {
  if (!/^\[.*\]$/s.test(cell)) return undefined;
  const inner = cell.slice(1, -1);
  const items = inner.match(QUOTED) ?? [];
  const isValue = (item: string) =>
    /^['"]/.test(item) || !Number.isNaN(Number(item)) || /^(?:true|false)$/i.test(item);
  const isList = items.every(isValue) && /^[\s,]*$/.test(inner.replace(QUOTED, ""));
  return isList ? items.map(unquoted) : undefined;
}

/** Cuts `A. one B. two` before each label that comes next in the alphabet and is written like the first. */
export function splitAtLabels(text: string): string[] {
  const [, open = "", letter = "", close = ""] = /^\*?(\(?)([a-z])([.)])/i.exec(text) ?? [];
  const parts: string[] = [];
  let start = 0;
  for (const { 1: label, index } of letter ? text.matchAll(/\s\*?(\(?[a-z][.)])(?=\s)/gi) : []) {
    if (label !== open + String.fromCharCode(letter.charCodeAt(0) + parts.length + 1) + close) continue;
    parts.push(text.slice(start, index).trim());
    start = index + 1;
  }
  return [...parts, text.slice(start).trim()];
}

/** The options that one cell lists. */
export function optionsInCell(cell: string): string[] {
  const literal = listLiteral(cell);
  if (literal) return literal;
  const labelled = /^\*?\(?a[.)]/i.test(cell) ? splitAtLabels(cell) : [];
  if (labelled.length > 1) return labelled.map((option) => option.replace(/[,;|]$/, ""));
  const separator = ["\n", "|", ";"].find((mark) => cell.includes(mark));
  return separator ? cell.split(separator) : [cell];
}

/** Drops `A.`, `B.`, … when every option begins with its own letter. */
export function withoutLabels(options: string[]): string[] {
  const bare: string[] = [];
  for (const [place, option] of options.entries()) {
    const [, star, letter = "", text] = /^(\*?)\(?([a-z])(?:[.:]\s|\))\s*(\S.*)$/is.exec(option) ?? [];
    if (letter.toUpperCase() !== letterOf(place)) return options;
    bare.push(`${star}${text}`);
  }
  return bare;
}

const MARK = /^\*\*(.+)\*\*$|^[*✓✔√](.*[^*])$|^([^*].*?)(?:\*+|[✓✔]|[([]correct(?: answer)?[)\]])$/is;

/** The places of the options that carry a star, a tick or "(correct)", and the options without those marks. */
export function starred(options: string[]): { places: number[]; choices: string[] } {
  const places: number[] = [];
  const choices = options.map((option, place) => {
    const match = option.length < 10_000 ? MARK.exec(option) : null;
    if (match) places.push(place);
    return (match?.[1] ?? match?.[2] ?? match?.[3] ?? option).trim();
  });
  return { places, choices };
}
