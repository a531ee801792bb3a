import type { Line } from "./line";

/** Gives the start of a paragraph with whatever must stand between it and its next line. */
export type Joiner = (start: string, next: string) => string;

export const withSpace: Joiner = (start) => `${start} `;

function countWords(lines: Line[]): Map<string, number> {
  const counts = new Map<string, number>();
  let broken = false;
  for (const { text } of lines) {
    const words = text.toLowerCase().match(/[a-zà-ÿ]+(?:-[a-zà-ÿ]+)?/g) ?? [];
    const breaks = text.endsWith("-");
    // The two halves of a broken word are no words.
    for (const word of words.slice(broken ? 1 : 0, breaks ? -1 : undefined))
      counts.set(word, (counts.get(word) ?? 0) + 1);
    broken = breaks;
  }
  return counts;
}

/** Words in their own right that far more often end another. */
const SUFFIX = /^(?:able|age|ally|ever|less|not|one|out|ships?|stand|thing|times|wards?|wise)$/;

/** Mends words broken at a line's end. The document's own spelling elsewhere says if the hyphen stays. */
export function wordMender(lines: Line[]): Joiner {
  let counts: Map<string, number> | undefined;
  function count(word: string): number {
    counts ??= countWords(lines);
    return counts.get(word) ?? 0;
  }
  return (start, next) => {
    const end = start.slice(-40);
    if (end.endsWith("\u00AD")) return start.slice(0, -1);
    if (!/\S[-–—/]$/.test(end)) return `${start} `;
    const before = /(\p{L}+)-$/u.exec(end)?.[1]?.toLowerCase();
    const after = /^\p{L}+/u.exec(next)?.[0];
    if (!before || !after) return start;
    if (/^(?:and|or)$/.test(after) && !count(before + after)) return `${start} `;
    const rest = after.toLowerCase();
    const [joined, hyphenated] = [count(before + rest), count(`${before}-${rest}`)];
    if (joined || hyphenated) return joined > hyphenated ? start.slice(0, -1) : start;
    const bothWords =
      before.length > 2 && rest.length > 2 && count(before) && count(rest) && !SUFFIX.test(rest);
    const isCompound =
      bothWords || after !== rest || /^(?:self|non|well)$/.test(before) || /-\p{L}+-$/u.test(end);
    return isCompound ? start : start.slice(0, -1);
  };
}
