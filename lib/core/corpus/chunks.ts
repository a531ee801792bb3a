import { type Block, estimateTokens } from "./document";
import { CHAPTER } from "./headings";

/** In characters: a chunk is filled to about 400 tokens, and one under 75 takes in a sibling section too. */
const FULL = 1600;
const TOO_SHORT = 300;

const ABBREVIATION =
  /(?:^|[ (])(?:(?:\p{L}\.)+|(?:para|paras|chap|app|fig|figs|sec|art|no|nos|vol|pp|vs|gen|lt|col|maj|capt|sgt|mr|mrs|ms|dr|st|ft|jr|inc)\.)$/iu;

export interface NewChunk {
  heading: string;
  firstPage: number;
  lastPage: number;
  tokens: number;
  text: string;
}

/** The offsets at which sentences begin, after the first. "U.S. Army" and "para. 3" stay together. */
export function sentenceStarts(text: string): number[] {
  return [...text.matchAll(/[.!?][)"”’]? (?=[("“]?[\p{L}\d])/gu)]
    .filter(({ index }) => !ABBREVIATION.test(text.slice(Math.max(0, index - 12), index + 1)))
    .map((match) => match.index + match[0].length);
}

/** Cuts a long paragraph into even parts: between sentences, or else between words. */
function partsOf({ text, page, turns = [] }: Block) {
  const starts = text.length > FULL ? sentenceStarts(text) : [];
  const pageAt = (offset: number) => turns.findLast(([start]) => start <= offset)?.[1] ?? page;
  const parts = [];
  for (let from = 0, next = 0; from < text.length; ) {
    const left = text.length - from;
    let to = text.length;
    if (left > FULL) {
      const aim = from + left / Math.ceil(left / FULL);
      to = from;
      for (let start = starts[next]; start && start <= from + FULL && to < aim; start = starts[++next])
        to = start;
      if (to <= from) to = from + (text.slice(from, from + FULL).lastIndexOf(" ") + 1 || FULL);
    }
    parts.push({
      text: text.slice(from, to).trim().toWellFormed(),
      firstPage: pageAt(from),
      lastPage: pageAt(to - 1),
    });
    from = to;
  }
  return parts;
}

/** Chunks of the kept blocks. A heading starts a new one, and stays with the text under it. */
export function toChunks(blocks: Block[]): NewChunk[] {
  const chunks: Omit<NewChunk, "tokens">[] = [];
  let above: Block[] = [];
  let waiting: Block[] = [];
  let climbed = false;
  for (const block of blocks) {
    if (block.removed) continue;
    const { level } = block;
    if (level !== undefined && block.text.length <= TOO_SHORT && waiting.length < 8) {
      // A cover's large type does not make it the parent of every chapter, nor part of the first.
      const opens = CHAPTER.test(block.text) || /^1\. /.test(block.text);
      const parents = above.filter(
        (heading) => (heading.level ?? 0) < level && (!opens || CHAPTER.test(heading.text)),
      );
      const [first, last] = [waiting[0], waiting.at(-1)];
      if (CHAPTER.test(block.text) && first && last && !parents.includes(first)) {
        const text = waiting.splice(0).map((heading) => heading.text);
        chunks.push({ heading: "", firstPage: first.page, lastPage: last.page, text: text.join("\n") });
      }
      climbed ||= CHAPTER.test(block.text) || parents.length < above.length - 1;
      above = [...parents, block];
      waiting.push(block);
      continue;
    }
    for (const part of partsOf(block)) {
      const text = [...waiting.map((heading) => heading.text), part.text].join("\n");
      const last = chunks.at(-1);
      const fits =
        last && last.text.length + text.length <= FULL + (last.text.length < TOO_SHORT ? TOO_SHORT : 0);
      if (last && fits && !climbed && (waiting.length === 0 || last.text.length < TOO_SHORT)) {
        last.text += `\n${text}`;
        last.lastPage = part.lastPage;
      } else {
        const heading = above.map(({ text }) => text).join(" > ");
        chunks.push({ ...part, heading, text, firstPage: waiting[0]?.page ?? part.firstPage });
      }
      waiting = [];
      climbed = false;
    }
  }
  return chunks.map((chunk) => ({ ...chunk, tokens: estimateTokens(chunk.text) }));
}
