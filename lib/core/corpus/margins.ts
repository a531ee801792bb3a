import { groupBy } from "@/lib/core/collections";
import { CAPTION, DIVISION } from "./headings";
import { CELL, type Line } from "./line";
import { anyOf, wholly } from "./preset";

/** Shares of the page's height: running lines lie within the first, and body text seldom within the second. */
const MARGIN = 0.13;
const RIM = 0.07;
const MOST_LINES = 4;

const NUMBER = `(?:${anyOf("pageLabel")}|(?:[a-z\\d]{1,2}[-–])?\\d{1,4}|[ivx]{1,6})`;
export const PAGE_NUMBER = new RegExp(`^[-–— ]*(?:page )?${NUMBER}(?: ?(?:of|/) ?\\d+)?[-–— ]*$`, "i");
const NUMBER_AT_END = new RegExp(`\\bpage ${NUMBER}\\b|^${NUMBER} | ${NUMBER}$`, "gi");
const BLANK_PAGE = wholly("blankPage");
const BANNER = wholly("unrestricted");

const isAtRim = (line: Line) => (line.edge ?? 1) < RIM;
const heightOf = (line: Line) => Math.round((line.edge ?? 0) * 200);

/** What stays the same from page to page, whichever side the page's number is on. */
function constantPart({ text }: Line): string {
  if (DIVISION.test(text)) return text;
  const cells = text.split(CELL).filter((cell) => !PAGE_NUMBER.test(cell));
  return cells
    .map((cell) => cell.replace(NUMBER_AT_END, "").trim())
    .sort()
    .join(" ");
}

/** A page's outermost lines at the top and at the bottom, each from the outside in. */
function sidesOf(page: Line[]): Line[][] {
  const sorted = page.toSorted((a, b) => a.y - b.y);
  const inMargin = ({ edge = 0, text }: Line) => edge < MARGIN && text.length < 200 && !CAPTION.test(text);
  return [
    sorted.slice(0, MOST_LINES).filter((line) => inMargin(line) && line.foot !== true),
    sorted
      .slice(-MOST_LINES)
      .filter((line) => inMargin(line) && line.foot !== false)
      .reverse(),
  ];
}

/** Of the outer lines of one side, those that come back, each with the share of the pages that it is on. */
function repeatedLines(outer: Line[], pages: number): Map<Line, number> {
  const repeated = new Map<Line, number>();
  for (const [text, same] of groupBy(outer, constantPart)) {
    const usual = same.find((line, at) => {
      const level = same
        .slice(at + 1, at + 5)
        .filter((other) => other.page !== line.page && Math.abs(heightOf(other) - heightOf(line)) <= 4);
      const runs = (same.length >= 3 || pages <= 3) && level.some((other) => other.page - line.page <= 2);
      return text === "" || runs || (level.length > 0 && same.length >= pages / 4);
    });
    // A title page sets the same footer at a height of its own, and a chapter's own title is larger.
    for (const line of same)
      if (usual && (text === "" || Math.abs(line.size - usual.size) < 0.5))
        repeated.set(line, same.length / pages);
  }
  // A short chapter's header appears once, but where the other headers do.
  for (const level of groupBy(outer, heightOf).values()) {
    const found = level.filter((line) => repeated.has(line)).length;
    if (found >= 4 && found >= level.length / 2)
      for (const line of level.filter(isAtRim)) repeated.set(line, 1);
  }
  return repeated;
}

/** Body text that happens to repeat stands as close to the next line as any other. */
function isBodyText(line: Line, page: Line[], repeated: Map<Line, number>): boolean {
  if (line.edge === undefined || isAtRim(line) || constantPart(line) === "") return false;
  const isSentence = (line.text.match(/ \p{Ll}/gu)?.length ?? 0) >= 6;
  if (!isSentence && (repeated.get(line) ?? 0) > 0.6) return false;
  const others = page.filter(
    (other) => other !== line && !other.removed && (isSentence || !repeated.has(other)),
  );
  return others.some(
    (other) => other.size > 0.85 * line.size && Math.abs(other.y - line.y) < 1.5 * line.size,
  );
}

/** Marks running headers and footers, page numbers, and the notice on a page left blank. */
export function markMargins(lines: Line[]): void {
  const pages = [...groupBy(lines, (line) => line.page).values()];
  if (pages.length < 2 && lines[0]?.edge === undefined) return;
  const sides = pages.map(sidesOf);
  for (const side of [0, 1]) {
    const repeated = repeatedLines(
      sides.flatMap((page) => page[side] ?? []),
      pages.length,
    );
    for (const [at, page] of pages.entries()) {
      for (const line of sides[at]?.[side] ?? []) {
        const isBanner = isAtRim(line) && BANNER.test(line.text.split(CELL)[0] ?? "");
        if (!isBanner && (!repeated.has(line) || isBodyText(line, page, repeated))) break;
        line.removed = "margin";
      }
    }
  }
  for (const page of pages) {
    const rest = page.filter((line) => !line.removed);
    if (rest.length <= 2)
      for (const line of rest) if (BLANK_PAGE.test(line.text)) line.removed = "blank-page";
  }
}
