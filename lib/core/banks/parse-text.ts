import type { ParsedBank } from "./draft";
import { parseGift } from "./gift";
import { parseMoodleXml } from "./moodle-xml";
import type { BankFormat } from "./options";
import { parseTextExam } from "./text-exam";

/** The start of a GIFT question's answers. */
const GIFT_ANSWERS = /\{\s{0,200}(?:[=~#]|(?:t|f|true|false)\s{0,20}[#}])/gi;
const FIRST_OPTION = /^[ \t]{0,20}\*?\(?a[.)]/gim;

/** A whole exam that was copied out of a chat. */
const FENCED = /^```\w*\r?\n(.*\n)```\s*$/s;

export const beginsXml = (text: string) => /^(?:```\w*)?\s*<(?:\?xml|quiz|!)/.test(text);

function formatOf(text: string): BankFormat {
  if (beginsXml(text)) return "moodle-xml";
  // An exam on programming may hold braces too.
  return (text.match(GIFT_ANSWERS)?.length ?? 0) > (text.match(FIRST_OPTION)?.length ?? 0) / 2
    ? "gift"
    : "text";
}

/** Reads a bank that is one text. Unless `format` is given, the content says which kind it is. */
export function parseText(
  text: string,
  format: BankFormat = formatOf(text),
): ParsedBank & { format: BankFormat } {
  const lines = text.replace(FENCED, "\n$1").split(/\r{0,2}\n|\r/);
  if (format === "moodle-xml") return { format, ...parseMoodleXml(lines) };
  if (format === "gift") return { format, ...parseGift(lines) };
  const { aiken, ...parsed } = parseTextExam(lines);
  return { format: aiken ? "aiken" : "text", ...parsed };
}
