import type { Block } from "./document";
import { bodySize, DIVISION, looksLikeHeading, rankOf } from "./headings";
import type { Joiner } from "./hyphens";
import { CELL, LABEL, type Line } from "./line";

interface Draft {
  block: Block;
  first: Line;
  last: Line;
  heading: boolean;
  /** The farthest right that the lines of its last column or cell reach. */
  right: number;
}

const SENTENCE_END = /[.:;!?—][)"”’]?$|[;,] (?:and|or)$/;

/** Whether the writer ended the line, since the next word would have fitted on it. */
function endsEarly(last: Line, line: Line, right: number): boolean {
  const word = line.text.indexOf(" ") < 0 ? line.text.length : line.text.indexOf(" ");
  return right - last.right > (0.55 * word + 2) * line.size;
}

/** What stands between the draft and the line, if the line goes on from it. */
function linkOf(draft: Draft, line: Line, heading: boolean, pitch: number): "word" | "cell" | undefined {
  const { first, last } = draft;
  const step = line.y - last.y;
  const ended = SENTENCE_END.test(last.text.slice(-8));
  const lowerCase = /^\p{Ll}/u.test(line.text) && !LABEL.test(line.text);
  if (line.whole || line.level !== undefined) return undefined;
  if (last.whole) return line.size === 0 && !ended ? "word" : undefined;
  const samePage = line.page === last.page;
  const besideIt = line.x > last.right - line.size && step < line.size && line.y > first.y - 3 * line.size;
  const nextColumn = lowerCase && !ended && first !== last && last.text.length > 30;
  if (samePage && first.page === line.page && besideIt && !nextColumn && draft.right - last.x < 300)
    return "cell";
  const below = samePage && step > 0;
  if (draft.heading && DIVISION.test(draft.block.text) && below && line.text.length < 100 && !ended)
    return heading || (line.bold === undefined && !SENTENCE_END.test(line.text)) ? "word" : undefined;
  if (Math.abs(line.size - last.size) > 0.15 * last.size) return undefined;
  if (below && step > 1.25 * pitch * line.size)
    return last.text.endsWith("-") && lowerCase ? "word" : undefined;
  if (lowerCase && !(ended && below && line.x > last.x + line.size / 2)) return "word";
  if (draft.heading)
    return heading && below && !LABEL.test(line.text) && !DIVISION.test(line.text) && line.bold !== undefined
      ? "word"
      : undefined;
  const early = endsEarly(last, line, below ? Math.max(draft.right, line.right) : draft.right);
  if (heading)
    return below && !ended && !early && !LABEL.test(line.text) && !DIVISION.test(line.text)
      ? "word"
      : undefined;
  if (LABEL.test(line.text) && (ended || early || /^[•o] /.test(line.text))) return undefined;
  if (below && line.x < last.x - 3 * line.size && draft.block.text.includes(CELL)) return undefined;
  if (line.text.includes(CELL) || early) return undefined;
  const indented = below && line.x > last.x + line.size / 2 && first !== last;
  return ended &&
    (indented || !below || (line.bold === undefined && draft.right - last.right > 6 * line.size))
    ? undefined
    : "word";
}

/** The usual distance between two lines of a paragraph, in multiples of the type's size. */
function pitchOf(lines: Line[]): number {
  const steps = lines
    .map((line, at) =>
      /^\p{Ll}{2}/u.test(line.text) ? (line.y - (lines[at - 1]?.y ?? line.y)) / line.size : 0,
    )
    .filter((step) => step > 0.8 && step < 3)
    .sort((a, b) => a - b);
  return steps[steps.length >> 1] ?? 1.25;
}

/** Joins lines into paragraphs, table rows and headings. A paragraph goes on past a removed line. */
export function toBlocks(lines: Line[], join: Joiner): Block[] {
  const body = bodySize(lines);
  const pitch = pitchOf(lines);
  const blocks: Block[] = [];
  const drafts: Draft[] = [];
  for (const line of lines) {
    const { text, page, removed } = line;
    if (removed) {
      const previous = blocks.at(-1);
      if (previous?.removed === removed && previous.page === page) previous.text += `\n${text}`;
      else blocks.push({ text, page, removed });
      continue;
    }
    const draft = drafts.at(-1);
    const heading = looksLikeHeading(line, body);
    const link = draft && linkOf(draft, line, heading, pitch);
    if (!draft || !link) {
      drafts.push({ block: { text, page }, first: line, last: line, heading, right: line.right });
      blocks.push((drafts.at(-1) as Draft).block);
      continue;
    }
    const { block, last } = draft;
    // Only the last line is handed to `join`, since looking into a long joined string copies all of it.
    const ending = link === "cell" ? last.text + CELL : join(last.text, text);
    const start =
      ending.length < last.text.length
        ? block.text.slice(0, -1)
        : block.text + ending.slice(last.text.length);
    if (page !== last.page) block.turns = [...(block.turns ?? []), [start.length, page]];
    block.text = start + text;
    draft.heading &&= link === "word" && (heading || DIVISION.test(last.text) || Boolean(line.bold));
    draft.right = page === last.page && line.y > last.y ? Math.max(draft.right, line.right) : line.right;
    draft.last = line;
  }
  const ranked = drafts.flatMap(({ block, first, last, heading }) => {
    const rank = heading ? rankOf(block.text, first.size < last.size ? last : first, body) : undefined;
    return rank === undefined ? [] : [{ block, rank }];
  });
  const ranks = [...new Set(ranked.map(({ rank }) => rank))].sort((a, b) => a - b);
  for (const { block, rank } of ranked) block.level = ranks.indexOf(rank) + 1;
  return blocks;
}
