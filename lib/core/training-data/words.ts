/** What follows a word, as bits. */
export const BREAK = 1;
export const FULL_STOP = 2;
export const QUESTION_MARK = 4;
export const END_OF_TEXT = 8;

/** Text without its case, accents, punctuation and wrapping. */
export interface Words {
  /** A hash of each word. It is odd if the word holds a digit. */
  hashes: number[];
  marks: number[];
}

const [LETTER, DIGIT, IDEOGRAPH, IGNORED] = [16, 17, 18, 19];

function classOf(character: string): number {
  if (/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u.test(character))
    return IDEOGRAPH;
  if (/[\p{Mn}\p{Cf}'’‘ʼ]/u.test(character)) return IGNORED;
  if (/\p{N}/u.test(character)) return DIGIT;
  if (/[\p{L}\p{Mc}]/u.test(character)) return LETTER;
  if (character === "?") return BREAK | FULL_STOP | QUESTION_MARK;
  if (/[.!。]/.test(character)) return BREAK | FULL_STOP;
  return /[:;\n"“”>)]/.test(character) ? BREAK : 0;
}

const UNKNOWN = 255;
const classes = new Uint8Array(0x10000).fill(UNKNOWN);

export function mix(left: number, right: number): number {
  const bits = Math.imul(left ^ (left >>> 15), 0x85ebca6b) + right;
  return Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
}

/** The words of several texts, one after another. */
export function wordsOf(...texts: string[]): Words {
  const hashes: number[] = [];
  const marks: number[] = [];
  for (const given of texts) {
    // Capitals, because "ß" and "ς" do not come back from them.
    const text = `${given.normalize("NFKD").toUpperCase()} `;
    const first = marks.length;
    let hash = 0;
    let letters = 0;
    let digit = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (classes[code] === UNKNOWN) classes[code] = classOf(text.charAt(at));
      const kind = classes[code] as number;
      if (kind === IGNORED) continue;
      if (kind >= LETTER) {
        hash = Math.imul(hash ^ code, 0x01000193) ^ (hash >>> 17);
        letters++;
        if (kind === DIGIT) digit = 1;
        if (kind !== IDEOGRAPH) continue;
      }
      if (letters > 0) {
        hashes.push((mix(hash, letters) & ~1) | digit);
        marks.push(0);
        hash = letters = digit = 0;
      }
      if (kind > 0 && kind < LETTER && marks.length > first) (marks[marks.length - 1] as number) |= kind;
    }
    if (marks.length > first) (marks[marks.length - 1] as number) |= BREAK | FULL_STOP | END_OF_TEXT;
  }
  return { hashes, marks };
}

/** A hash of the words from one place on. */
export function gramAt(hashes: ArrayLike<number>, from: number, length: number): number {
  let hash = length;
  for (let at = from; at < from + length; at++) hash = mix(hash, hashes[at] as number);
  return hash;
}

export const hashOfWords = (hashes: number[]) => gramAt(hashes, 0, hashes.length);

/** The hash of every run of so many words. */
export function gramsOf(hashes: ArrayLike<number>, length: number): number[] {
  const grams: number[] = [];
  for (let from = 0; from + length <= hashes.length; from++) grams.push(gramAt(hashes, from, length));
  return grams;
}
