/** Moodle's GIFT format: https://docs.moodle.org/en/GIFT_format */
import { checked, type Entry, extrasOf, keyByCredit, otherKind, type ParsedBank, REASONS } from "./draft";
import { htmlText } from "./html-text";
import { trueFalseKey } from "./key-readings";

const ESCAPABLE = "~=#{}:\\n";
/** Escaped characters are hidden as Unicode non-characters while the syntax is read. */
const HIDDEN_FROM = 0xfde0;
const TEXT_FORMAT = /^\[(html|moodle|plain|markdown)\]/i;

const hide = (text: string): string =>
  text.replace(/\\([~=#{}:\\n])/g, (_, mark) => String.fromCharCode(HIDDEN_FROM + ESCAPABLE.indexOf(mark)));
const reveal = (text: string): string =>
  text.replace(/[\uFDE0-\uFDE7]/g, (mark) =>
    `${ESCAPABLE[mark.charCodeAt(0) - HIDDEN_FROM]}`.replace("n", "\n"),
  );

/** Undefined if the text shows a picture. */
function plainText(written: string, inherited: string | undefined): string | undefined {
  const format = TEXT_FORMAT.exec(written.trim())?.[1] ?? inherited;
  const text = reveal(written.trim().replace(TEXT_FORMAT, "")).trim();
  if (text.includes("@@PLUGINFILE@@")) return undefined;
  return format?.toLowerCase() === "html" ? htmlText(text) : text;
}

function optionsOf(answers: string): { texts: string[]; key: number } | { reason: string } {
  if (!answers) return { reason: otherKind("essay") };
  if (answers.startsWith("#")) return { reason: otherKind("numerical") };
  const truth = trueFalseKey((answers.split("#")[0] as string).trim());
  if (truth !== undefined) return { texts: ["True", "False"], key: truth };
  if (!answers.includes("~"))
    return { reason: otherKind(answers.includes("->") ? "matching" : "short-answer") };
  if (!/^[=~]/.test(answers)) return { reason: "Its first option does not begin with = or ~." };
  const options = answers.split(/(?=[=~])/).map((option) => {
    const [, mark, weight, text = ""] = /^([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^#]*)/.exec(option) ?? [];
    return { text, credit: weight ? Number(weight) : mark === "=" ? 100 : 0 };
  });
  const key = keyByCredit(options.map(({ credit }) => credit));
  return "reason" in key ? key : { texts: options.map(({ text }) => text), ...key };
}

function entryOf(block: string, line: number, category: string): Entry {
  const [, title = "", body = ""] = /^(?:::(.*?)::)?\s*(.*)$/s.exec(block) ?? [];
  const [before = "", inside = "", after = "", ...more] = body.split(/[{}]/);
  const braces = body.replace(/[^{}]/g, "");
  if (!braces) return { line, reason: "It is text with no answers in { }." };
  if (braces !== "{}" || more.length) {
    return {
      line,
      reason:
        "It needs exactly one { and one }. Write others as \\{ and \\}, and leave a blank line between questions.",
    };
  }
  const [answers = "", feedback = ""] = inside.split("####");
  const options = optionsOf(answers.trim());
  if ("reason" in options) return { line, ...options };
  const format = TEXT_FORMAT.exec(body)?.[1];
  const question = plainText(after.trim() ? `${before}_____${after}` : before, format);
  const choices = options.texts.flatMap((text) => plainText(text, format) ?? []);
  if (question === undefined || choices.length < options.texts.length)
    return { line, reason: REASONS.picture };
  const extras = extrasOf({
    title: reveal(title).trim(),
    category,
    explanation: plainText(feedback, format),
  });
  return checked({ line, question, choices, key: options.key, extras });
}

/** Moodle starts a category's path with where it is kept, which says nothing of the questions. */
export function categoryName(path: string): string {
  return path.trim().replace(/^\$\w+\$\/(?:top(?:\/|$))?/, "");
}

export function parseGift(lines: string[]): ParsedBank {
  const entries: Entry[] = [];
  const notes: string[] = [];
  let category = "";
  let block: string[] = [];
  let start = 0;
  let open = false;
  const finish = () => {
    const text = block.join("\n");
    const isTitle = !entries.length && !/[{}]/.test(text);
    if (text && isTitle) notes.push(`The text at line ${start} was read as a title.`);
    else if (text) entries.push(entryOf(text, start, category));
    [block, open] = [[], false];
  };
  let gap = false;
  for (const [index, written] of lines.entries()) {
    const line = hide(written.trim());
    if (line.startsWith("//")) continue;
    // A blank line ends a question, unless its options go on below.
    if (line && gap && !(open && /^[=~#}]/.test(line))) finish();
    gap = !line;
    if (/^\$CATEGORY:/i.test(line)) {
      finish();
      category = categoryName(reveal(line.slice("$CATEGORY:".length)));
    } else if (line) {
      if (!open && line.startsWith("::")) finish();
      if (!block.length) start = index + 1;
      block.push(line);
      if (/[{}]/.test(line)) open = line.lastIndexOf("{") > line.lastIndexOf("}");
    }
  }
  finish();
  return { entries, notes };
}
