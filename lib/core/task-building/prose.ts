import { sentenceStarts } from "@/lib/core/corpus/chunks";
import type { Passage } from "./forms";
import { DETERMINERS, FUNCTION_WORDS, wordsIn } from "./words";

export interface Paragraph {
  passage: Passage;
  /** Null stands for a sentence that is not clean prose, so that its neighbours do not meet. */
  sentences: (string | null)[];
}

const [FEWEST_WORDS, MOST_WORDS] = [8, 45];
/** A line with a greater share of fragments is a table whose cells have run together. */
const MOST_CELLS = 0.2;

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

function isProse(sentence: string): boolean {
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

/** The words that these texts often follow with an article, as they do a verb. */
function verbsIn(passages: Passage[]): Set<string> {
  const balance = new Map<string, number>();
  for (const { text } of passages)
    for (const [, word = "", next = ""] of text.toLowerCase().matchAll(/\b([a-z]+)\b(?= ([a-z]+)|)/g))
      balance.set(word, (balance.get(word) ?? 0) + (DETERMINERS.has(next) ? 5 : -1));
  const isVerb = (word: string) => !FUNCTION_WORDS.has(word) && !/(?:ing|ed|ly)$/.test(word);
  return new Set([...balance].flatMap(([word, lead]) => (lead > 0 && isVerb(word) ? word : [])));
}

/** Cells of a table read "Sets goals for the team." or, with their heading, "Practice Set goals". */
function isFromTable(sentence: string, verbs: Set<string>): boolean {
  const [first = ""] = wordsIn(sentence);
  const inner = (sentence.match(/(?<= )\p{Lu}\p{Ll}+(?= \p{Ll})/gu) ?? []).map((word) => word.toLowerCase());
  return (
    /^(?:does|do|is|has|be)$/.test(first) ||
    [first, ...inner].some((word) => verbs.has(word)) ||
    inner.some((word) => FUNCTION_WORDS.has(word))
  );
}

/** The passages' paragraphs, without their numbers and citations. Of a repeated sentence, the first counts. */
export function readParagraphs(passages: Passage[]): Paragraph[] {
  const seen = new Set<string>();
  const verbs = verbsIn(passages);
  const keep = (sentence: string) =>
    isProse(sentence) && !isFromTable(sentence, verbs) && !seen.has(sentence) && seen.add(sentence)
      ? sentence
      : null;
  return passages.flatMap((passage) =>
    passage.text.split("\n").flatMap((line) => {
      const text = line.replace(/\s+/g, " ").trim().replace(NUMBERING, "");
      // A list item that ends in a full stop is still no sentence of a paragraph.
      if (!/^\p{L}/u.test(text)) return [];
      const all = splitSentences(text.replace(CITATION, ""));
      const cells = all.filter((one) => isFromTable(one, verbs) || one.split(" ").length < 5);
      if (cells.length > 1 && cells.length > MOST_CELLS * all.length) return [];
      const sentences = all.map(keep);
      return sentences.some(Boolean) ? { passage, sentences } : [];
    }),
  );
}
