import { IntList, Postings } from "./postings";
import type { QuestionText } from "./question-text";
import { countTelling, GRAM_WORDS, isLong, quotesMostOf, quotesWhole, runsIn } from "./quotation";
import { gramAt, gramsOf, hashOfWords, QUESTION_MARK, type Words, wordsOf } from "./words";

const KEY_LENGTHS = [GRAM_WORDS, 3, 1];
/** A long question is filed under every fourth run of its words, which any eleven in a row include. */
const STRIDE = 4;
/** A run that so many questions have is their common wording, and finds none of them. */
const CROWDED = 8;

const [LONG, ASKING, STATING] = [0, 1, 2];

function keysOfLong(stem: number[]): number[] {
  const grams = gramsOf(stem, GRAM_WORDS);
  return grams.filter((_, at) => at % STRIDE === 0 || at === grams.length - 1);
}

/** The most telling run, of the greatest length that is looked up. */
function keyOfShort(words: number[]): number {
  const length = KEY_LENGTHS.find((most) => most <= words.length) ?? 1;
  const telling = gramsOf(words, length).map((_, at) => countTelling(words.slice(at, at + length)));
  return gramAt(words, telling.lastIndexOf(telling.reduce((a, b) => Math.max(a, b))), length);
}

/** Evaluation questions as hashes of their words, to be found again in any text. */
export class QuestionIndex {
  private readonly postings = new Postings();
  /** Each question as: owner, form, number of texts, and then each text's length and words. */
  private readonly records = new IntList();
  private readonly known = new Postings();

  /** `owner` is what `ownersIn` gives for it. A question that its owner has already is added once. */
  add(owner: number, question: QuestionText): void {
    let { hashes: stem, marks } = wordsOf(question.stem);
    const optionsOf = () =>
      question.options.map((text) => wordsOf(text).hashes).filter((words) => words.length > 0);
    if (stem.length === 0) stem = optionsOf().flat();
    if (stem.length === 0) return;
    const form = isLong(Int32Array.from(stem))
      ? LONG
      : (marks.at(-1) ?? 0) & QUESTION_MARK
        ? ASKING
        : STATING;
    const texts = form === LONG ? [stem] : [stem, ...optionsOf()];
    const record = [owner, form, texts.length, ...texts.flatMap((words) => [words.length, ...words])];
    const equal = new Set<number>();
    this.known.collect(hashOfWords(record), equal);
    if ([...equal].some((at) => record.every((value, place) => this.records.at(at + place) === value)))
      return;

    const id = this.records.length;
    for (const value of record) this.records.push(value);
    this.known.add(hashOfWords(record), id);
    // "Which of these is true?" tells nothing, so such a question is filed under its options.
    const shortKeys = () => (countTelling(stem) > 0 ? [stem] : texts.slice(1)).map(keyOfShort);
    const keys = form === LONG ? keysOfLong(stem) : shortKeys();
    const rare = keys.filter((key) => this.postings.collect(key, null, CROWDED) < CROWDED);
    for (const key of rare.length > 0 ? rare : keys.slice(-1)) this.postings.add(key, id);
  }

  /**
   * The owners of the questions that these words quote. Questions borrow a publication's sentences, so a
   * publication quotes one only if it also has the question's own opening, such as "What is".
   */
  ownersIn(words: Words, { publication = false } = {}): Set<number> {
    const candidates = new Set<number>();
    for (const length of KEY_LENGTHS) {
      for (let at = 0; at + length <= words.hashes.length; at++)
        this.postings.collect(gramAt(words.hashes, at, length), candidates);
    }
    const owners = new Set<number>();
    let hasRun: ReturnType<typeof runsIn> | undefined;
    for (const id of candidates) {
      const [owner, form] = [this.records.at(id), this.records.at(id + 1)];
      if (owners.has(owner)) continue;
      const [stem, ...options] = this.textsAt(id) as [Int32Array, ...Int32Array[]];
      if (form === LONG) {
        hasRun ??= runsIn(words.hashes);
        if ((!publication || hasRun(stem, 0)) && quotesMostOf(stem, hasRun)) owners.add(owner);
      } else if (quotesWhole({ stem, options, asks: form === ASKING }, words)) owners.add(owner);
    }
    return owners;
  }

  private textsAt(id: number): Int32Array[] {
    const texts: Int32Array[] = [];
    for (let at = id + 3; texts.length < this.records.at(id + 2); at += this.records.at(at) + 1)
      texts.push(this.records.values.subarray(at + 1, at + 1 + this.records.at(at)));
    return texts;
  }
}
