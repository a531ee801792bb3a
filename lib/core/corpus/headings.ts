import { groupBy } from "@/lib/core/collections";
import { CELL, type Line } from "./line";
import { anyOf, wholly } from "./preset";

export const CHAPTER = new RegExp(`^${anyOf("chapter")}(?:$|[.:]? ?[—–-]? (?=\\p{Lu}))`, "iu");
const SECTION = new RegExp(`^${anyOf("section")}(?:$|[.:]? ?[—–-]? (?=\\p{Lu}))`, "iu");
const NUMBERED = /^(?:[A-Z\d]{1,2}[-–]\d{1,3}\.|\d{1,2}(?:\.\d{1,2})+\.?) \p{Lu}/u;
export const PART = wholly("part", "contents", "references", "acknowledgments", "index");
export const CAPTION = /^(?:table|figure) [A-Z\d]/i;

/** "Chapter 2" on a line of its own, with its title on the next. */
export const DIVISION = wholly("chapter", "section");

/** The size of type in which most of the text is set. */
export function bodySize(lines: Line[]): number {
  const sizes = [...groupBy(lines, (line) => Math.round(2 * line.size) / 2)].map(([size, set]) => ({
    size,
    length: set.reduce((sum, line) => sum + line.text.length, 0),
  }));
  return sizes.sort((a, b) => b.length - a.length)[0]?.size ?? 0;
}

function tierOf(text: string): number {
  if (CHAPTER.test(text) || PART.test(text)) return 1;
  if (SECTION.test(text)) return 2;
  return NUMBERED.test(text) ? 3 : 4;
}

/** Whether the line is set as a heading is. Without fonts to go by, only its wording can say. */
export function looksLikeHeading({ text, size, bold, level, whole }: Line, body: number): boolean {
  if (level !== undefined) return true;
  if (text.length > 140 || text.includes(CELL) || !/\p{L}{2}/u.test(text)) return false;
  if (size > 1.15 * body || (bold && size > 0.93 * body)) return true;
  if (text.length > 70 || /[.,;:—-]$/.test(text)) return false;
  if (bold === undefined && /^\p{Lu}{4}[\p{Lu} ,&-]*$/u.test(text)) return true;
  const tier = tierOf(text);
  return /^\p{Lu}|^\d/u.test(text) && (tier < 3 || (tier === 3 && !whole && text.length < 50));
}

/** Lower for a higher heading: by the size of its type, then by its wording. */
export function rankOf(text: string, first: Line, body: number): number | undefined {
  if (first.level !== undefined) return first.level;
  if (text.length > 200 || CAPTION.test(text) || /^[\p{Ll}•(]/u.test(text)) return undefined;
  const tier = tierOf(text);
  if (tier === 4 && /^\D.*[.,;:]$/.test(text) && first.size < 1.15 * body) return undefined;
  // A bold "References" in the body's own size is a paragraph's title, not the appendix.
  const isMinor = PART.test(text) && first.bold && first.size < 1.05 * body;
  const larger = Math.max(0, Math.round(first.size - body));
  return first.whole ? (isMinor ? 10 : tier) : (isMinor ? 4 : tier) - 10 * larger;
}
