import type { Box } from "./line";

type Span = Box & { text: string };

const FEWEST_LINES = 3;

/** Sentences run from line to line in a column, and not in a table whose rows are single lines. */
function isProse(lines: Span[]): boolean {
  const runOn = lines.filter(({ text }) => /^\p{Ll}/u.test(text) || /\p{Ll}{2}\.$/u.test(text)).length;
  return lines.length >= FEWEST_LINES && runOn >= 0.3 * lines.length;
}

const widthOf = (lines: Span[]) => Math.max(...lines.map((line) => line.right - line.x));

/** Where a column begins, if the page draws it and the one on its left turn about, or it first. */
function misorderedGutter(spans: Span[]): number | undefined {
  const long = spans.filter((span) => span.text.length >= 20 && span.text.includes(" "));
  for (const gutter of [...new Set(long.map((span) => Math.floor(span.x) - 1))].sort((a, b) => a - b)) {
    const right = long.filter((span) => span.x > gutter && span.x < gutter + 2 * span.size);
    if (right.length < FEWEST_LINES) continue;
    const left = long.filter(
      (span) => span.right < gutter && right.some((other) => Math.abs(other.y - span.y) < span.size),
    );
    if (!isProse(left) || !isProse(right)) continue;
    const ratio = widthOf(left) / widthOf(right);
    if (ratio < 0.7 || ratio > 1.4) continue;
    const both = new Set([...left, ...right]);
    const onRight = long.filter((span) => both.has(span)).map((span) => span.x > gutter);
    const returns = onRight.filter((isRight, at) => !isRight && onRight[at - 1]).length;
    const rightFirst = returns === 1 && onRight[0] && !onRight.at(-1);
    if (rightFirst || returns >= 0.6 * Math.min(left.length, right.length)) return gutter;
  }
}

/**
 * Runs of spans in the order of reading. Most files draw their text in that order, table cells
 * included, so a page is sorted only if it has columns and draws them otherwise.
 */
export function inReadingOrder<Item extends Span>(spans: Item[]): Item[][] {
  const gutter = spans.length > 2000 ? undefined : misorderedGutter(spans);
  if (gutter === undefined) return [spans];
  const runs: Item[][] = [];
  let band: Item[] = [];
  const endBand = () => {
    const left = band.filter((span) => span.x < gutter);
    runs.push(left, ...inReadingOrder(band.filter((span) => span.x >= gutter)));
    band = [];
  };
  const sorted = spans.toSorted((a, b) => (Math.abs(a.y - b.y) < 2 ? a.x - b.x : a.y - b.y));
  for (const [at, span] of sorted.entries()) {
    const spansBoth = span.x < gutter && span.right > gutter;
    // Space across the whole page sets a header or footer apart from the columns.
    if (spansBoth || span.y - (sorted[at - 1]?.y ?? span.y) > 3 * span.size) endBand();
    if (spansBoth) runs.push([span]);
    else band.push(span);
  }
  endBand();
  return runs;
}
