/** What `str.isspace` accepts, for use inside a character class: JavaScript's `\s` differs at both ends. */
export const WHITESPACE =
  "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";

const SPACE = new RegExp(`[${WHITESPACE}]`);
const WORDS = new RegExp(`[^${WHITESPACE}]+`, "g");

export function isSpace(character: string | undefined): boolean {
  return character !== undefined && SPACE.test(character);
}

export function lstrip(text: string): string {
  let start = 0;
  while (isSpace(text[start])) start++;
  return text.slice(start);
}

export function rstrip(text: string): string {
  let end = text.length;
  while (isSpace(text[end - 1])) end--;
  return text.slice(0, end);
}

export function strip(text: string): string {
  return rstrip(lstrip(text));
}

/** `str.split()` with no separator. What follows `limit` splits is one last piece. */
export function splitWords(text: string, limit = -1): string[] {
  const words: string[] = [];
  for (const match of text.matchAll(WORDS)) {
    if (words.length === limit) return [...words, text.slice(match.index)];
    words.push(match[0]);
  }
  return words;
}
