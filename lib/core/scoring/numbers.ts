/** A minus counts only where it cannot be a hyphen or a subtraction: "-5" and "-$5", but not "10-12". */
const NUMBER =
  /((?<![\p{L}\p{N})])[-−][$€£]?)?(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+)(e[-+]?\d{1,3}\b)?(?:\/(\d+(?:\.\d+)?))?/giu;

const CUE = /(?:^|\n)####(?= ?[-−$\d.]+[\d,.]* *(?:\n|$))|\\boxed ?\{|\banswer(?: is\b:?|\** ?:)/gi;

/** How far past a cue the number is looked for. */
const REACH = 300;

function numbersIn(text: string): number[] {
  return [...text.matchAll(NUMBER)]
    .map(([, minus, digits = "", exponent = "", divisor = "1"]) => {
      return ((minus ? -1 : 1) * Number(digits.replaceAll(",", "") + exponent)) / Number(divisor);
    })
    .filter(Number.isFinite);
}

/** The number that a text gives as its answer: the one it last announces, or else its last. */
export function finalNumber(written: string): number | null {
  const text = written
    .replace(/\{,\}|,\\!/g, ",")
    .replace(/\\\$/g, "$")
    .replace(/\\[dt]?frac\{(-?\d+)\}\{(\d+)\}/g, "$1/$2");
  for (const cue of [...text.matchAll(CUE)].reverse()) {
    const start = cue.index + cue[0].length;
    const sentence =
      text
        .slice(start, start + REACH)
        .trimStart()
        .split(/\n|\. /, 1)[0] ?? "";
    // In "the answer is 3 + 4 = 7" it is the result that counts.
    const [number] = numbersIn(sentence.replace(/^[^a-z]*=/i, ""));
    if (number !== undefined) return number;
  }
  return numbersIn(text).at(-1) ?? null;
}

/** Equal within `tolerance`, or within floating-point error. */
export function numbersMatch(answer: number, target: number, tolerance = 0): boolean {
  return Math.abs(answer - target) <= tolerance + 1e-14 * Math.abs(target);
}
