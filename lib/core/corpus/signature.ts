const BINS = 128;
const SHINGLE = 5;

function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/**
 * One-permutation MinHash (Li, Owen and Zhang, 2012) of a text's runs of five words, in any letter case.
 * Numbers count, since regulations differ by them. 0 stands for an empty bin.
 */
export function signatureOf(texts: string[]): Uint32Array {
  const bins = new Uint32Array(BINS);
  const recent = new Int32Array(SHINGLE);
  function add(word: number) {
    recent.copyWithin(0, 1)[SHINGLE - 1] = word;
    let run = 0;
    for (const hash of recent) run = Math.imul(run, 0x01000193) ^ hash;
    const value = mix(run);
    const least = bins[value % BINS];
    if (!least || value < least) bins[value % BINS] = value;
  }
  for (const text of texts) {
    const lower = `${text.toLowerCase()} `;
    for (let at = 0, word = 0; at < lower.length; at++) {
      const code = lower.charCodeAt(at);
      const inWord =
        (code >= 97 && code <= 122) || (code >= 48 && code <= 57) || (code >= 0xc0 && code >> 8 !== 0x20);
      if (inWord) word = Math.imul(word ^ code, 0x01000193);
      else if (word) {
        add(word);
        word = 0;
      }
    }
  }
  return bins;
}

/** Estimates the share of their runs of words that two texts have in common. */
export function similarity(first: Uint32Array, second: Uint32Array): number {
  let [same, filled] = [0, 0];
  for (let bin = 0; bin < BINS; bin++) {
    if (!first[bin] && !second[bin]) continue;
    filled++;
    if (first[bin] === second[bin]) same++;
  }
  return filled && same / filled;
}

/** Two texts that have 80% in common share one of these keys, but for about 1 time in 20 million. */
export function bandsOf(signature: Uint32Array): string[] {
  return Array.from(
    { length: BINS / 4 },
    (_, band) => `${band} ${signature.subarray(4 * band, 4 * band + 4).join()}`,
  ).filter((key) => !key.endsWith(" 0,0,0,0"));
}
