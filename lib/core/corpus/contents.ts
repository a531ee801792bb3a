import { DIVISION, PART } from "./headings";
import type { Line } from "./line";
import { anyOf, wholly } from "./preset";

const TITLE = wholly("contents");
const PAGE = `(?:${anyOf("pageLabel")}|(?:[a-z\\d]{1,2} ?[-–] ?)?\\d{1,4}|[ivx]{1,6})`;
const WITH_LEADER = new RegExp(`(?:(?:[.…·] ?){3}|, page)[ |]*${PAGE}$`, "i");
const NUMBERED = new RegExp(` ${PAGE}$`, "i");
/** Chapter labels and the first lines of long entries have no page number. */
const MOST_BETWEEN = 4;

const hasLeader = (line: Line) => WITH_LEADER.test(line.text.slice(-40));

/** The last of the entries that follow `start`, or -1 if there are too few to be a table of contents. */
function lastEntry(lines: Line[], start: number): number {
  // Where entries have leaders, a line that merely ends in a number is the text that follows them.
  const leaders = lines.slice(start, start + 8).some(hasLeader);
  let last = start;
  let entries = 0;
  for (let at = start; at <= last + MOST_BETWEEN + 1; at++) {
    const line = lines[at];
    if (!line) break;
    if (
      leaders
        ? hasLeader(line)
        : line.text.length < 120 && NUMBERED.test(line.text) && !DIVISION.test(line.text)
    ) {
      last = at;
      entries++;
    } else if (line.text.length > 60 && /\p{Ll}\.$/u.test(line.text) && !leaders) break;
  }
  // The parts at the back may be listed without a page, unlike a heading with text under it.
  const isListed = (at: number) => PART.test(lines[at]?.text ?? "") && lines[at]?.page === lines[last]?.page;
  while (isListed(last + 1) && (isListed(last + 2) || lines[last + 2]?.page !== lines[last]?.page)) last++;
  return entries >= 2 ? last : -1;
}

/** Marks tables of contents and lists of figures: runs of entries under such a title, or at the front. */
export function markContents(all: Line[]): void {
  const lines = all.filter((line) => !line.removed);
  const front = Math.max(150, lines.length / 10);
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const titled = line.text.length < 80 && TITLE.test(line.text);
    if (!titled && !(at < front && hasLeader(line))) continue;
    const last = lastEntry(lines, at);
    if (titled && /contents/i.test(line.text) && line.level === undefined && at < front)
      line.removed = "contents";
    if (last < 0) continue;
    if (titled || pointsForward(lines.slice(at, last + 1), lines.slice(last + 1, last + 50_000))) {
      const label = DIVISION.test(lines[at - 1]?.text ?? "") ? 1 : 0;
      for (const entry of lines.slice(at - label, last + 1)) entry.removed = "contents";
    }
    at = last;
  }
}

/** A price list has leaders too, but its entries do not come back as headings. */
function pointsForward(entries: Line[], rest: Line[]): boolean {
  if (entries.some((entry) => /, page \w+$/.test(entry.text))) return true;
  const later = rest
    .map((line) => line.text)
    .join(" ")
    .toLowerCase();
  const names = entries
    .slice(0, 20)
    .map((entry) => /\p{L}[\p{L} ]{8,}\p{L}/u.exec(entry.text)?.[0].toLowerCase());
  return (
    entries.length >= 4 && names.filter((name) => name && later.includes(name)).length >= 0.6 * names.length
  );
}
