import type { ListedChoice } from "./listing";
import { isMarker } from "./shape";

/** Something named at the start of a text, and the text after it. */
export interface Named {
  /** Its row in the listing. */
  row: number;
  rest: string;
}

const LEAD_IN = /^\s*(?:(?:option|choice|letter)\b[ :]*)?/i;
const BRACKETED = /^[([{"'“<]{1,2} ?([\p{L}\p{N}]+)(?:\.? ?[)\]}"'”>]{1,2}|(?=, ?\p{Lu}\b))/u;
const BARE = /^[\p{L}\p{N}]+/u;
/** What may follow a bare label. Anything else makes it a word or a symbol: "A force", "I think", "C = 5", "2.5". */
const AFTER_BARE =
  /^(?:[.,:;!](?![\p{L}\p{N}])|[)}]| *(?:$|[\r\n])| +(?:\(|[-–—] |(?:because|since|as|or|and)\b))/u;
const LINE_END = /^[.)} ]*(?:$|[\r\n])/;
const JOINER = /^[ )]*(?:,? ?(?:or|and|&)\b|[,/]) */i;

/** Text without the markup and spacing that differ between an option and a model's copy of it. */
function essence(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s"“”{}]/g, "")
    .replace(/\.$/, "");
}

/** Text without Markdown's and LaTeX's emphasis. */
export function withoutMarkup(text: string): string {
  return text
    .replace(/\\(?:text|textbf|mathrm|mathbf) ?\{([^{}]{0,200})\}/g, "$1")
    .replace(/[*`$]|__|\\[()[\]]/g, "");
}

function restatesOption(rest: string, { text }: ListedChoice): boolean {
  return !!text && essence(rest.split("\n", 1)[0] ?? "").startsWith(essence(withoutMarkup(text)));
}

/** The label with which a text starts. */
export function readLabel(text: string, listed: ListedChoice[]): Named | null {
  const leadIn = LEAD_IN.exec(text)?.[0] ?? "";
  const start = text.slice(leadIn.length);
  const bracketed = BRACKETED.exec(start);
  const written = bracketed?.[1] ?? BARE.exec(start)?.[0] ?? "";
  const row = listed.findIndex(({ label }) => label.toLowerCase() === written.toLowerCase());
  const choice = listed[row];
  if (!choice) return null;

  const rest = start.slice((bracketed?.[0] ?? written).length);
  if (restatesOption(rest.replace(/^[.):]/, ""), choice)) return { row, rest };
  // Followed by more text, "(a)" and "(i)" number the parts of a solution.
  if (isMarker(written) && written !== choice.label) return LINE_END.test(rest) ? { row, rest } : null;
  return bracketed || leadIn.trim() !== "" || AFTER_BARE.test(rest) ? { row, rest } : null;
}

/** What follows a label and its option's text. */
export function afterOption({ row, rest }: Named, listed: ListedChoice[]): string {
  const option = listed[row]?.text?.toLowerCase();
  const text = rest.replace(/^[.):]? */, "");
  return option && text.toLowerCase().startsWith(option) ? text.slice(option.length) : rest;
}

/** This label and those joined to it, as in "A, B and D". None for "A or B", which decides nothing. */
export function withJoinedLabels(first: Named, listed: ListedChoice[]): number[] {
  const rows = new Set([first.row]);
  let undecided = false;
  let rest = afterOption(first, listed);
  for (let joiner = JOINER.exec(rest); joiner; joiner = JOINER.exec(rest)) {
    const next = readLabel(rest.slice(joiner[0].length), listed);
    if (!next) break;
    rest = afterOption(next, listed);
    // In "(B), and (A) is wrong" the second label starts a remark of its own.
    if (/^ (?:is|was|does|would)\b/.test(rest)) break;
    undecided ||= /or|\//i.test(joiner[0]);
    rows.add(next.row);
  }
  return undecided && rows.size > 1 ? [] : [...rows];
}

/** The one option whose text is the whole of the first line, or of its first sentence. */
export function readOptionText(text: string, listed: ListedChoice[]): Named | null {
  const line = text.trimStart().split("\n", 1)[0] ?? "";
  for (const said of [line, line.split(". ", 1)[0] ?? ""].map(essence)) {
    const rows = listed.flatMap(({ text }, row) =>
      text && essence(withoutMarkup(text)) === said ? row : [],
    );
    if (said !== "" && rows.length === 1) return { row: rows[0] ?? -1, rest: "" };
  }
  return null;
}
