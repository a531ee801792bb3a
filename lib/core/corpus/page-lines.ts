import { inReadingOrder } from "./columns";
import { type Box, CELL, isSpelledOut, LABEL, type Line } from "./line";

export interface Word extends Box {
  text: string;
  bold: boolean;
  edge: number;
  foot: boolean;
  /** Whether the file itself has a space before it, and not only a gap. */
  afterSpace: boolean;
}

/** Gaps, in multiples of the type's size. */
const NO_SPACE = 0.12;
const CELL_GAP = 1;

/** Symbol fonts give their bullets private or control codes. */
const SYMBOL_BULLET = /^[\p{Co}\p{Cc}]$/u;

const sameRow = (a: Box, b: Box) => Math.abs(a.y - b.y) < 0.6 * Math.max(a.size, b.size);

const gapsOf = (words: Word[]) => words.map((word, at) => word.x - (words[at - 1]?.right ?? word.x));

function median(values: number[]): number {
  const isUniform = values.every((value) => value === values[0]);
  return (isUniform ? values : new Float32Array(values).sort())[values.length >> 1] ?? 0;
}

/** For each word, the widest gap before it that is no space. Text justified by spacing its letters has wide ones. */
function letterGaps(words: Word[], gaps: number[], size: number): number[] {
  const limits = words.map(() => NO_SPACE * size);
  const shape = words.map(({ text }) => (text.length === 1 ? "1" : text.length === 2 ? "2" : " ")).join("");
  for (const { index, 0: run } of shape.matchAll(/1(?:2?1){3,}/g)) {
    const letters = words
      .slice(index, index + run.length)
      .map((word) => word.text)
      .join("");
    const inside = gaps.slice(index + 1, index + run.length);
    const usual = median(inside);
    // Neither a list such as "A B C D" nor short words such as "is a 1" are one word.
    const isEven = Math.min(...inside) > usual / 2;
    if (usual > 0.6 * size || (usual > 0.2 * size && !(isEven && isSpelledOut(letters)))) continue;
    const spread = median(inside.map((gap) => Math.abs(gap - usual)));
    limits.fill(Math.max(0, usual) + 0.15 * size + 2 * spread, index + 1, index + run.length);
  }
  return limits;
}

/** Cuts a row of words where a table's cell or a column ends. */
function spansOf(row: Word[]): Word[] {
  const gaps = gapsOf(row);
  const size = median(row.map((word) => word.size));
  const y = median(row.map((word) => word.y));
  const inWord = letterGaps(row, gaps, size);
  // A justified line may stretch all its spaces.
  const spaces = gaps.filter((gap, at) => gap > (inWord[at] ?? 0));
  const stretched = spaces.length >= 3 ? Math.min(1.6 * median(spaces), 2.5 * size) : 0;
  const inSpan = Math.max(CELL_GAP * size, stretched);
  const spans: Word[] = [];
  for (const [at, word] of row.entries()) {
    const span = spans.at(-1);
    const gap = gaps[at] ?? 0;
    if (!span || gap > inSpan) {
      spans.push({ ...word, text: word.text.replace(SYMBOL_BULLET, "•"), size, y });
      continue;
    }
    // A raised footnote mark must not become a number's last digit.
    const isMark = word.size < 0.8 * size && /^\d/.test(word.text) && /\d$/.test(span.text);
    // The font that stands in for a missing one may be wide enough to fill a typed space.
    const limit = inWord[at] ?? 0;
    const isTyped =
      word.afterSpace &&
      limit === NO_SPACE * size &&
      /^\p{L}[\p{L},.]$/u.test(word.text[0] + span.text.slice(-1));
    const apart = gap > limit || isMark || isTyped;
    span.text += apart ? ` ${word.text}` : word.text;
    span.right = word.right;
    span.bold &&= word.bold || !/[\p{L}\d]/u.test(word.text);
  }
  return spans;
}

function rowsOf(items: Word[]): Word[][] {
  const rows: Word[][] = [];
  let last: Word | undefined;
  for (const item of items) {
    if (last && sameRow(last, item) && item.x > last.right - item.size) rows.at(-1)?.push(item);
    else rows.push([item]);
    last = item;
  }
  return rows;
}

function lineOf(spans: Word[], page: number): Line {
  const line = { ...(spans[0] as Word), page };
  for (const span of spans.slice(1)) {
    const isLabel = line.text.replace(LABEL, "") === "";
    if (isLabel) Object.assign(line, { size: span.size, y: span.y });
    line.text += (isLabel ? " " : CELL) + span.text;
    line.right = span.right;
    line.bold &&= span.bold;
  }
  return line;
}

/** A page's lines in the order of reading, from its words in the order that they were drawn. */
export function pageLines(words: Word[], page: number): Line[] {
  return inReadingOrder(rowsOf(words).flatMap(spansOf))
    .flatMap(rowsOf)
    .map((spans) => lineOf(spans, page));
}
