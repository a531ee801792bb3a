import { groupBy } from "@/lib/core/collections";
import { DATE, DESIGNATION } from "./identity";
import { CELL, type Line } from "./line";
import { PAGE_NUMBER } from "./margins";
import { anyOf } from "./preset";

const BANNER = new RegExp(
  `^(?:(?:unclassified|U) ?(?:/+|[-–—]) ?)?${anyOf("banner")}(?: ?//.{1,60}| ?[-–—/] ?${anyOf("banner")})?$`,
  "i",
);
const PORTION_MARK = new RegExp(`^(?:\\S{1,6} )?${anyOf("portionMark")} \\p{Lu}`, "u");
const RESTRICTION = new RegExp(
  `(?<=^\\W{0,2}|[.:] |\\n\\W{0,2})${anyOf("restriction").replaceAll(" ", "\\s")}`,
  "i",
);
const RUNNING_WORDS = new RegExp(`${DATE}|${DESIGNATION}|\\bpage \\d+(?: of \\d+)?|[•*[\\]]`, "gi");
const UNFINISHED = / (?:an?|and|as|bears?|by|marked|of|or|see|the|to|under|use|with)\n$/;
const FRONT = { pages: 3, characters: 6000, lines: 25 };

function bannerIn(line: Line): string | undefined {
  if (line.text.length > 150) return undefined;
  const cells = line.text.split(CELL).filter((cell) => !PAGE_NUMBER.test(cell));
  // In a row of a glossary, the abbreviation stands beside what it means.
  const alone = line.removed === "margin" ? cells : cells.length === 1 ? cells : [];
  return alone
    .map((cell) =>
      line.removed ? cell.replace(RUNNING_WORDS, "").replace(/^[\d\s–-]+|[\d\s–-]+$/g, "") : cell,
    )
    .map((cell) => cell.replace(/^[-*=[( ]+|[-*=\] ]+$/g, ""))
    .find((cell) => /^\p{Lu}/u.test(cell) && BANNER.test(cell));
}

/** A glossary gives "CUI" on one line and spells it out, in lower case, on the next. */
function isGlossaryEntry(lines: Line[], at: number): boolean {
  const initials = (line?: Line) =>
    line?.text
      .match(/\b\p{L}/gu)
      ?.join("")
      .toUpperCase();
  const [before, line, after] = [lines[at - 1], lines[at], lines[at + 1]];
  return (
    (initials(after) === line?.text && /\p{Ll}/u.test(after?.text ?? "")) ||
    (initials(line) === before?.text && /\p{Ll}/u.test(line?.text ?? ""))
  );
}

/**
 * The words with which a document restricts itself, and where they stand: a banner on the cover or in
 * a margin, a limited distribution statement at the front, or a paragraph's own mark. A sentence that
 * only speaks of such markings is none of these. Call it once margins are marked.
 */
export function findMarking(lines: Line[], hasPages: boolean): string | null {
  const where = (line: Line) => (hasPages ? ` on page ${line.page}` : "");
  const firstPage = lines[0]?.page ?? 1;
  const ends = new Set(
    [...groupBy(lines, (line) => line.page).values()].flatMap((page) => [page[0], page.at(-1)]),
  );
  for (const [at, line] of lines.entries()) {
    const onCover = line.page === firstPage && (hasPages || at < FRONT.lines);
    const inMargin =
      line.removed === "margin" || (line.edge === undefined ? ends.has(line) : line.edge < 0.06);
    const banner = (onCover || inMargin) && bannerIn(line);
    if (banner && (line.removed || !isGlossaryEntry(lines, at))) return `"${banner}"${where(line)}`;
    const startsParagraph =
      line.whole || !/[\p{L},]$/u.test(lines[at - 1]?.text.slice(-1) ?? "") || lines[at - 1]?.bold;
    const mark = startsParagraph && line.text.slice(0, 30).includes("(") && PORTION_MARK.exec(line.text);
    if (mark) return `"${mark[0].slice(0, -2)}" before a paragraph${where(line)}`;
  }
  const front = lines.filter((line) => line.page < firstPage + FRONT.pages);
  const text = front
    .map((line) => line.text)
    .join("\n")
    .slice(0, hasPages ? undefined : FRONT.characters);
  for (const match of text.matchAll(new RegExp(RESTRICTION, "gi"))) {
    // A line may begin in the middle of a sentence.
    if (/^\p{Ll}/u.test(match[0]) || UNFINISHED.test(text.slice(0, match.index).slice(-12))) continue;
    const line = front[text.slice(0, match.index).split("\n").length - 1];
    const statement = text.slice(match.index, match.index + 120).replaceAll("\n", " ");
    return `"${statement.replace(/ \S*$/, "")}…"${line ? where(line) : ""}`;
  }
  return null;
}
