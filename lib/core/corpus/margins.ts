import { CAPTION, DIVISION } from "./headings";
import { CELL, groupBy, type Line } from "./line";
import { anyOf, wholly } from "./preset";

/** A running line lies within this share of the page's height from its top or bottom. */
const MARGIN = 0.13;
const MOST_LINES = 4;

const NUMBER = `(?:${anyOf("pageLabel")}|(?:[a-z\\d]{1,2}[-–])?\\d{1,4}|[ivx]{1,6})`;
export const PAGE_NUMBER = new RegExp(`^[-–— ]*(?:page )?${NUMBER}(?: ?(?:of|/) ?\\d+)?[-–— ]*$`, "i");
const NUMBER_AT_END = new RegExp(`\\bpage ${NUMBER}\\b|^${NUMBER} | ${NUMBER}$`, "gi");
const BLANK_PAGE = wholly("blankPage");
const BANNER = wholly("unrestricted");

/** What stays the same from page to page, whichever side the page's number is on. */
function constantPart(text: string): string {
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

/** Marks running headers and footers, page numbers, and the notice on a page left blank. */
export function markMargins(lines: Line[]): void {
  const pages = [...groupBy(lines, (line) => line.page).values()];
  if (pages.length < 2 && lines[0]?.edge === undefined) return;
  const sides = pages.map(sidesOf);
  const heightOf = (line: Line) => Math.round((line.edge ?? 0) * 200);
  const repeated = new Set<Line>();
  const running = new Set<Line>();
  for (const side of [0, 1]) {
    const outer = sides.flatMap((page) => page[side] ?? []);
    for (const [text, same] of groupBy(outer, (line) => constantPart(line.text))) {
      for (const [at, line] of same.entries()) {
        const near = same
          .slice(Math.max(0, at - 4), at + 5)
          .filter((other) => other.page !== line.page && Math.abs(heightOf(other) - heightOf(line)) <= 4);
        const often = same.length >= 3 || pages.length <= 3;
        const close = near.some((other) => Math.abs(other.page - line.page) <= 2);
        if (text === "" || (often && close) || (near.length > 0 && same.length >= pages.length / 4))
          repeated.add(line);
      }
      // A title page sets the same footer at a height of its own.
      const usual = same.find((line) => repeated.has(line));
      for (const line of same) if (usual && Math.abs(line.size - usual.size) < 0.5) repeated.add(line);
    }
    // A short chapter's header appears once, but where the other headers do.
    for (const level of groupBy(outer, heightOf).values()) {
      const found = level.filter((line) => repeated.has(line)).length;
      if (found < 4 || found < 0.5 * level.length) continue;
      for (const line of level) if (line.edge !== undefined && line.edge < 0.07) running.add(line);
    }
  }
  for (const [at, page] of pages.entries()) {
    for (const side of sides[at] ?? []) {
      for (const line of side) {
        const isBanner =
          line.edge !== undefined && line.edge < 0.07 && BANNER.test(line.text.split(CELL)[0] ?? "");
        if (!repeated.has(line) && !running.has(line) && !isBanner) break;
        // Body text that happens to repeat stands as close to the next line as any other.
        if (!running.has(line) && continuesIntoBody(line, page, repeated)) break;
        line.removed = "margin";
      }
    }
    const rest = page.filter((line) => !line.removed);
    if (rest.length <= 2)
      for (const line of rest) if (BLANK_PAGE.test(line.text)) line.removed = "blank-page";
  }
}

function continuesIntoBody(line: Line, page: Line[], repeated: Set<Line>): boolean {
  if (line.edge === undefined || line.edge < 0.07 || constantPart(line.text) === "") return false;
  return page.some(
    (other) =>
      !repeated.has(other) && other.size > 0.85 * line.size && Math.abs(other.y - line.y) < 1.5 * line.size,
  );
}
