import type { ListedChoice } from "./listing";
import { isMarker } from "./shape";

/** Something named at the start of a text, and the text after it. */
export interface Named {
  /** Its row in the listing. */
  row: number;
  rest: string;
}

const LEAD_IN = /^\s*(?:(?:option|choice|letter)\b[ :]*)?/i;
const BRACKETED = /^[([{"'“<]{1,2} ?([\p{L}\p{N}]+)\.? ?[)\]}"'”>]{1,2}/u;
const BARE = /^[\p{L}\p{N}]+/u;
/** What may follow a bare label. Anything else makes it a word or a symbol: "A force", "I think", "C = 5", "2.5". */
const AFTER_BARE =
  /^(?:[.,:;!](?![\p{L}\p{N}])|[)}]| *(?:$|[\r\n])| +(?:\(|[-–—] |(?:because|since|as|or|and)\b))/u;
const JOINER = /^[ .)]*(?:,? ?(?:or|and|&)\b|[,/]) */i;

/** Text without the markup and spacing that differ between an option and a model's copy of it. */
export function essence(text: string): string {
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
  if (bracketed || leadIn.trim() !== "" || restatesOption(rest, choice)) return { row, rest };
  const otherCase = isMarker(written) && written !== choice.label;
  return (otherCase ? /^(?:\)|[.} ]*(?:$|[\r\n]))/ : AFTER_BARE).test(rest) ? { row, rest } : null;
}

/** Whether another label is joined to this one, as in "A or C". */
export function isHedged({ row, rest }: Named, listed: ListedChoice[]): boolean {
  const joiner = JOINER.exec(rest);
  const other = joiner && readLabel(rest.slice(joiner[0].length), listed);
  const choice = listed[row];
  // An option may itself read "A and B".
  return !!other && other.row !== row && !(choice && restatesOption(rest.replace(/^[.):]/, ""), choice));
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
