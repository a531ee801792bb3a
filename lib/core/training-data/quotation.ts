import { BREAK, END_OF_TEXT, FULL_STOP, gramAt, gramsOf, QUESTION_MARK, type Words, wordsOf } from "./words";

export const GRAM_WORDS = 8;
const LEAST_TELLING = 4;
const LEAST_SENTENCE_WORDS = 5;
/** Room for each option's label, such as "Option A". */
const WORDS_BETWEEN_OPTIONS = 4;

const EXAM_WORDS = new Set(
  wordsOf(
    `a an the of to in on at by for from with about as and or not no is are was were be been do does did can
    could would should will may has have it its this that these those there which what who whom when where why
    how following below above statement statements option options answer answers question one all none each
    true false correct incorrect accurate best most least likely describes example except choose select
    according refers information regarding concerning`,
  ).hashes,
);

/** Whether a word says what a question is about, unlike those that any question has. */
const isTelling = (word: number) => !EXAM_WORDS.has(word);

export function countTelling(words: Iterable<number>): number {
  let count = 0;
  for (const word of words) if (isTelling(word)) count++;
  return count;
}

/** A long question can be known by part of it. A short one must be there whole. */
export const isLong = (stem: Int32Array) => stem.length >= GRAM_WORDS && countTelling(stem) >= LEAST_TELLING;

/** Gives a test of whether a text has a question's run of eight words. Hashes collide, so the words decide. */
export function runsIn(words: number[]) {
  const places = new Map(gramsOf(words, GRAM_WORDS).map((gram, at) => [gram, at]));
  return (stem: Int32Array, from: number): boolean => {
    const at = from + GRAM_WORDS <= stem.length ? places.get(gramAt(stem, from, GRAM_WORDS)) : undefined;
    if (at === undefined) return false;
    return stem.subarray(from, from + GRAM_WORDS).every((word, place) => words[at + place] === word);
  };
}

/**
 * Tulu 3's rule, over the telling words: shared runs cover more than half of the question. A long name
 * alone would do that for a brief question, which must therefore be covered to three quarters.
 */
export function quotesMostOf(stem: Int32Array, hasRun: ReturnType<typeof runsIn>): boolean {
  let coveredUntil = 0;
  let covered = 0;
  for (let at = 0; at < stem.length; at++) {
    if (hasRun(stem, at)) coveredUntil = at + GRAM_WORDS;
    if (at < coveredUntil && isTelling(stem[at] as number)) covered++;
  }
  const share = covered / countTelling(stem);
  return covered >= GRAM_WORDS ? share > 0.5 : share >= 0.75;
}

function find(words: number[], wanted: Int32Array, from: number): number {
  const first = wanted[0] as number;
  for (let at = words.indexOf(first, from); at >= 0; at = words.indexOf(first, at + 1)) {
    if (wanted.every((word, place) => words[at + place] === word)) return at;
  }
  return -1;
}

export interface ShortQuestion {
  stem: Int32Array;
  options: Int32Array[];
  /** Whether it ends with a question mark. */
  asks: boolean;
}

function isAsked({ stem, asks }: ShortQuestion, before: number, after: number): boolean {
  if (countTelling(stem) === 0) return false;
  if (before & after & END_OF_TEXT) return true;
  if (stem.length < 3) return Boolean(before & BREAK && after & QUESTION_MARK);
  if (after & QUESTION_MARK || (asks && after & BREAK)) return true;
  return stem.length >= LEAST_SENTENCE_WORDS && Boolean(before & BREAK && after & FULL_STOP);
}

function optionsFollow({ options }: ShortQuestion, words: number[], from: number): boolean {
  const room = options.reduce((total, option) => total + option.length + WORDS_BETWEEN_OPTIONS, 0);
  const following = words.slice(from, from + room);
  const found = options.filter((option) => {
    const at = find(following, option, 0);
    // The same words cannot stand for two options.
    return at >= 0 && following.fill(Number.NaN, at, at + option.length);
  }).length;
  // Small numbers stand together in any table or list.
  const onlyNumbers = options.every((option) => option.every((word) => word & 1));
  return found >= 2 && (onlyNumbers ? found === options.length : found * 2 > options.length);
}

/** A few words occur anywhere, so they count only when put as a question, or with most of their options. */
export function quotesWhole(question: ShortQuestion, { hashes, marks }: Words): boolean {
  const { stem } = question;
  for (let at = find(hashes, stem, 0); at >= 0; at = find(hashes, stem, at + 1)) {
    const end = at + stem.length;
    if (isAsked(question, marks[at - 1] ?? BREAK | END_OF_TEXT, marks[end - 1] ?? 0)) return true;
    if (optionsFollow(question, hashes, end)) return true;
  }
  return false;
}
