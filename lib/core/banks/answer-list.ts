/** An answer key that is listed after its questions. */
import type { ExamLine } from "./exam-lines";

export interface ListedKey {
  line: number;
  number: number;
  key: string;
}

/** A run of questions, and the keys listed after them. */
export interface ExamSection {
  lines: ExamLine[];
  keys: ListedKey[];
}

const HEADING =
  /^[#*=\s-]{0,8}(?:(?:[\w ]{1,40}[\s:–-]{1,3})?answer\s?(?:keys?|sheet)(?:\s(?:for|to|[-–(]).{0,60})?|(?:correct\s)?answers|keys?|solutions)[\s:.*=-]{0,8}(\(?\d.*)?$/i;
const PAIR = /(?:q(?:uestion)?\s?)?(\d{1,5})[\s.):=–-]{0,6}\(?([a-j])\)?(?:[\s,;.|]+|$)/giy;
const ENTRY = /^(?:q(?:uestion)?\s?)?(\d{1,5})(?:\s?[.):=–-]|\s)\s*(?:(?:correct\s)?answer\s?:\s*)?(\S.*)$/is;

/** The keys of a line such as `1. B  2. C`, if that is all it holds. */
function pairsIn(text: string, line: number): ListedKey[] {
  const pairs = [...text.matchAll(PAIR)];
  const whole = pairs.reduce((length, pair) => length + pair[0].length, 0) === text.length;
  return whole ? pairs.map(([, number, key = ""]) => ({ line, number: Number(number), key })) : [];
}

function keysIn({ text, line }: ExamLine, next: ExamLine | undefined): ListedKey[] {
  const pairs = pairsIn(text, line);
  if (pairs.length) return pairs;
  // A table with the numbers in one row and the letters in the next.
  const numbers = /^(?:\D{1,10}\s)?\d+(?:\s+\d+)+$/.test(text) ? (text.match(/\d+/g) ?? []) : [];
  const letters = (!next?.number && next?.text.match(/\b[a-j]\b/gi)) || [];
  if (numbers.length && numbers.length === letters.length) {
    return letters.map((key, index) => ({ line, number: Number(numbers[index]), key }));
  }
  const [, number, key] = ENTRY.exec(text) ?? [];
  return key ? [{ line, number: Number(number), key }] : [];
}

/** Where the questions go on after a list of keys: at the last numbered line before the next options. */
function listEnd(lines: ExamLine[], from: number): number {
  let lastNumbered = lines.length;
  for (let at = from; at < lines.length; at++) {
    if (lines[at]?.number) lastNumbered = at;
    if (lines[at]?.option?.place === 0 && lines[at + 1]?.option?.place === 1)
      return Math.min(lastNumbered, at);
  }
  return lines.length;
}

export function examSections(lines: ExamLine[]): ExamSection[] {
  const sections: ExamSection[] = [];
  let start = 0;
  for (let at = 1; at < lines.length; at++) {
    const line = lines[at] as ExamLine;
    const heading = HEADING.exec(line.text);
    const inline = heading?.[1] ? pairsIn(heading[1], line.line) : [];
    const previous = lines[at - 1];
    // "Answers:" may also introduce one question's options, and "Key: 2" is one question's key.
    const opensOptions =
      lines[at + 1]?.option ||
      (previous?.number && lines[at + 1]?.number?.style !== previous.number.style && !line.gap);
    if (!heading || (heading[1] ? !inline.length : opensOptions)) continue;
    const end = listEnd(lines, at + 1);
    const listed = lines.slice(at + 1, end).flatMap((entry, index) => keysIn(entry, lines[at + index + 2]));
    if (inline.length + listed.length > 0) {
      sections.push({ lines: lines.slice(start, at), keys: [...inline, ...listed] });
      start = end;
    }
    at = end;
  }
  // With no heading, the list is whatever numbers and letters end the file.
  const rest = lines.slice(start);
  const end = rest.findLastIndex(({ text, line }) => !pairsIn(text, line).length) + 1;
  const keys = rest.slice(end).flatMap(({ text, line }) => pairsIn(text, line));
  return [...sections, { lines: rest.slice(0, end), keys }];
}
