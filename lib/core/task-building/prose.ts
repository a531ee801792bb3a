import { sentenceStarts } from "@/lib/core/corpus/chunks";
import type { Passage } from "./forms";
import { FUNCTION_WORDS } from "./words";

export interface Paragraph {
  passage: Passage;
  /** Null stands for a sentence that is not clean prose, so that its neighbours do not meet. */
  sentences: (string | null)[];
}

const [FEWEST_WORDS, MOST_WORDS] = [8, 45];

/** Such as "2-13. ", "B–4. ", "a. " or "(2) ". */
const NUMBERING = /^(?:(?:[A-Z\d]{1,2}[-–.])?\d{1,3}\. |[a-z]\. |\([a-z\d]{1,2}\) )+/;
/** Such as "(ADP 3-0)" or "(see paragraph 2-4)". */
const CITATION = / ?\((?:see\b[^()]*|[^()]*\d[^()]*)\)/gi;
const SENTENCE = /^\p{Lu}[\p{L}\d ,;'’"“”()/&%$.-]+[\p{L}\d)]\.$/u;
const FLAWS = [
  // It points to something that the question will not show.
  /\b(?:see|refer to|figures?|tables?|chapters?|paragraphs?|paras?|appendix|annex|pages?|above|below|the following|as follows|this (?:publication|manual|regulation|section))\b/i,
  /\d[-.]\d/,
  // A heading, a bullet or the next sentence has run into it.
  /\p{Lu}{4} \p{Lu}+ ?\p{Lu}{3}|\p{Ll}{2}\. ?\p{Lu}|\p{Ll}{2}\d/u,
  / [b-z] | [,.;]|\p{L}- (?!and |or |to )|\. \p{Ll}{1,2}\./u,
];

export function isProse(sentence: string): boolean {
  const words = sentence.split(" ");
  if (words.length < FEWEST_WORDS || words.length > MOST_WORDS || !SENTENCE.test(sentence)) return false;
  const count = (pattern: RegExp) => sentence.match(pattern)?.length ?? 0;
  return (
    count(/ \p{Ll}/gu) >= 0.6 * words.length &&
    words.filter((word) => FUNCTION_WORDS.has(word)).length >= 2 &&
    count(/\(/g) === count(/\)/g) &&
    count(/["“”]/g) % 2 === 0 &&
    !FLAWS.some((flaw) => flaw.test(sentence))
  );
}

export function splitSentences(text: string): string[] {
  const starts = [0, ...sentenceStarts(text)];
  return starts.map((start, at) => text.slice(start, starts[at + 1]).trim());
}

/** The passages' paragraphs, without their numbers and citations. Of a repeated sentence, the first counts. */
export function readParagraphs(passages: Passage[]): Paragraph[] {
  const seen = new Set<string>();
  const keep = (sentence: string) =>
    isProse(sentence) && !seen.has(sentence) && seen.add(sentence) ? sentence : null;
  return passages.flatMap((passage) =>
    passage.text.split("\n").flatMap((line) => {
      const text = line.replace(/\s+/g, " ").trim().replace(NUMBERING, "");
      // A list item that ends in a full stop is still no sentence of a paragraph.
      if (!/^\p{L}/u.test(text)) return [];
      const sentences = splitSentences(text.replace(CITATION, "")).map(keep);
      return sentences.some(Boolean) ? { passage, sentences } : [];
    }),
  );
}
