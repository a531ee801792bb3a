import type { RemovalReason } from "./document";

/** Parts the cells of a table's row. */
export const CELL = " | ";

/** In points, with `y` growing down the page. */
export interface Box {
  x: number;
  right: number;
  y: number;
  size: number;
}

/** What every format is read into: a printed line or, where the format marks them, a whole paragraph. */
export interface Line extends Box {
  text: string;
  page: number;
  bold?: boolean;
  /** How far it lies from the top or bottom of its page, as a share of the height. */
  edge?: number;
  /** Whether that is the bottom. */
  foot?: boolean;
  /** No other line goes on from it, nor it from another. */
  whole?: boolean;
  /** A heading's level, where the format states it. */
  level?: number;
  removed?: RemovalReason;
}

export interface Extraction {
  lines: Line[];
  /** Null for a format without pages. */
  pages: number | null;
  /** The title that the file states apart from its text. */
  title?: string;
}

export function paragraph(text: string, facts: Partial<Line> = {}): Line {
  return { text, page: 1, x: 0, right: 0, y: 0, size: 0, whole: true, ...facts };
}

/** A bullet, or a label such as "a.", "(3)" or "2–14.". */
export const LABEL =
  /^(?:[•●■▪◦*–—o-]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4}|([a-z])\1)[.)]|[A-Z\d]{1,2}[-–]\d+\.)(?: |$)/;

/** Whether letters that stand apart make words, and not a list. */
export const isSpelledOut = (letters: string) =>
  /\p{L}{3}/u.test(letters) && !/^(?:abc|bcd|xyz|(.)\1+$)/i.test(letters);
