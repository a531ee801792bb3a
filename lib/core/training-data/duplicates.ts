import { Postings } from "./postings";
import { gramsOf, hashOfWords, mix } from "./words";

const SHINGLE_WORDS = 3;
const ALIKE = 0.8;
// Twelve bands of five hashes bring together 99% of the pairs that are just alike enough.
const BANDS = 12;
const BAND_HASHES = 5;
const MULTIPLIERS = Int32Array.from({ length: BANDS * BAND_HASHES }, (_, place) => mix(place + 1, 7) | 1);

/** The word hashes of each part of a row. */
export type Parts = number[][];

const shinglesOf = (words: number[]) =>
  words.length < SHINGLE_WORDS ? [hashOfWords(words)] : gramsOf(words, SHINGLE_WORDS);

const numbersIn = (parts: Parts) =>
  hashOfWords(parts.map((words) => hashOfWords(words.filter((word) => word & 1))));

function bandKeys(parts: Parts): number[] {
  const shingles = parts.map(shinglesOf);
  const numbers = numbersIn(parts);
  const keys: number[] = [];
  for (let band = 0; band < BANDS; band++) {
    let key = mix(numbers, band);
    for (let place = band * BAND_HASHES; place < (band + 1) * BAND_HASHES; place++) {
      const multiplier = MULTIPLIERS[place] as number;
      // The parts take turns, so that a long prompt which many rows share does not decide every hash.
      const ofPart = shingles[place % shingles.length] as number[];
      let least = 0x7fffffff;
      for (let at = 0; at < ofPart.length; at++) {
        const hash = Math.imul(ofPart[at] as number, multiplier);
        if (hash < least) least = hash;
      }
      key = mix(key, least);
    }
    keys.push(key);
  }
  return keys;
}

function jaccard(left: number[], right: number[]): number {
  const [mine, theirs] = [new Set(shinglesOf(left)), new Set(shinglesOf(right))];
  let shared = 0;
  for (const shingle of mine) if (theirs.has(shingle)) shared++;
  return shared / (mine.size + theirs.size - shared);
}

const sameWords = (left: number[], right: number[] = []) =>
  left.length === right.length && left.every((word, place) => word === right[place]);

/**
 * Finds rows that repeat an earlier one: word for word, or with the same numbers and every part alike.
 * MinHash only proposes; the earlier row is read again through `partsAt`, and decides.
 */
export function createDuplicateFinder(partsAt: (id: number) => Parts) {
  const postings = new Postings();

  /** Says how a row repeats an earlier one. If it does not, it is remembered as `id`. */
  return (parts: Parts, id: number): "exact" | "near" | undefined => {
    const whole = hashOfWords(parts.map(hashOfWords));
    const equal = new Set<number>();
    postings.collect(whole, equal);
    for (const earlier of equal) {
      if (partsAt(earlier).every((words, place) => sameWords(words, parts[place]))) return "exact";
    }
    const candidates = new Set<number>();
    const unused = bandKeys(parts).filter((key) => postings.collect(key, candidates) === 0);
    for (const earlier of candidates) {
      if (partsAt(earlier).every((words, place) => jaccard(words, parts[place] ?? []) >= ALIKE))
        return "near";
    }
    for (const key of [whole, ...unused]) postings.add(key, id);
    return undefined;
  };
}
