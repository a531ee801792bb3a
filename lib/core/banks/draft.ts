import type { Skipped } from "./report";

/** A question as its file states it. What its key means may depend on the rest of the file. */
export interface Draft {
  line: number;
  sheet?: string;
  question: string;
  choices: string[];
  /** The key as written, or the right choice's place where the format leaves no doubt. */
  key: string | number;
  /** The options are numbered from 1 in the file, so a number is a label. */
  numbered?: boolean;
  /** Its other columns, as the JSON text of members, each after a comma. */
  extras: string;
}

export type Entry = Draft | Skipped;

export interface ParsedBank {
  entries: Entry[];
  notes: string[];
}

export const REASONS = {
  noQuestion: "It has no question text.",
  noOptions: "It has fewer than two options, so it is not a multiple-choice question.",
  emptyOption: "One of its options is empty.",
  noKey: "It has no answer key.",
  severalKeys: "It has more than one right answer.",
  picture: "It needs a picture or a sound, which a model is not shown.",
};

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

export function otherKind(kind: string): string {
  return `It is ${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind} question, not multiple choice.`;
}

/** The members for `Draft.extras`, leaving out the empty ones. */
export function extrasOf(values: Record<string, string | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value ? `,${JSON.stringify(name)}:${JSON.stringify(value)}` : ""))
    .join("");
}

/** The draft, or why no reading of its key could make it a question. */
export function checked(draft: Draft): Entry {
  const { line, sheet, question, choices, key } = draft;
  const reason =
    (!question && REASONS.noQuestion) ||
    (choices.length < 2 && REASONS.noOptions) ||
    (choices.includes("") && REASONS.emptyOption) ||
    (key === "" && REASONS.noKey);
  return reason ? { line, reason, ...(sheet && { sheet }) } : draft;
}

/** Of options that each earn a share of the marks, the one right answer; or else why there is none. */
export function keyByCredit(percentages: number[]): { key: number } | { reason: string } {
  const full = percentages.flatMap((credit, index) => (credit >= 100 ? [index] : []));
  if (full.length === 1) return { key: full[0] as number };
  const partly = percentages.filter((credit) => credit > 0).length;
  return { reason: partly > 1 ? REASONS.severalKeys : "None of its options earns full marks." };
}

/** No-break spaces come with text pasted from the web, and a model reads them as other tokens. */
export function rowText({ question, choices, extras }: Draft, answer: number, moreExtras = ""): string {
  const own = `"question":${JSON.stringify(question)},"choices":${JSON.stringify(choices)}`;
  return `{${own.replaceAll("\u00A0", " ")},"answer":${answer}${extras}${moreExtras}}`;
}
