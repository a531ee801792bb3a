/** What each line of a typed exam looks like, before its neighbours say what it is. */
import { splitAtLabels } from "./option-text";

/** Stands where a Word document has something that is not text. */
export const OBJECT_MARK = "\uFFFC";

export interface ExamLine {
  line: number;
  text: string;
  indent: number;
  /** A blank line comes before it. */
  gap: boolean;
  /** It is all bold, underlined or highlighted. */
  emphasised?: boolean;
  /** `style` is the label's shape with its letter or number taken out, such as `(a)`. */
  option?: { place: number; style: string; star: boolean; text: string };
  number?: { value: number; style: string; star: boolean; text: string };
  /** The question opens in a way that nothing else does. */
  opening?: { text: string; key?: string; id?: string; reference?: string };
  key?: { text: string; isText: boolean };
  field?: { name: string; text: string };
}

const OPTION =
  /^(?:[-•] )?(\*\s*)?([([]?)([a-z])(\*?)(\.\)|[)\]]|[.:](?![a-z]\.)|\s[-–](?=\s)|(?=\t))\s*(.*)$/is;
const BARE_OPTION = /^()()([A-J])()(\s)\s*(.*)$/s;
const NUMBER = /^(\*\s*)?(\(?)(\d{1,5})(\.\)|\)|[.:](?!\d)|(?<!\d{4})\s[-–](?=\s\p{L})|(?=\t))\s*(.*)$/su;
const CALLED_QUESTION = /^(?:question|q|item)\s?(?:#|no\.?)?\s?(\d{1,5})(?:\s?[.):–-](?!\d)|$)\s*(.*)$/is;
const UNNUMBERED_QUESTION = /^(?:#Q\s|(?:question|q)\s?:)\s*(.*)$/is;
/** A question pool's heading: `G1A01 (C) [97.301]`. */
const POOL_HEADING = /^([A-Z]+\d[\w-]*)\s+\(([A-J])\)\s*(?:\[(.*)\])?$/i;
const KEY =
  /^(?:the\s)?(?:(?:correct|right)\s(?:answer|option|choice)|answer\skey|answer|ans\.?|key|correct)(?:\sis\s?:?|\s{0,3}[:=]|\s[-–]|(?=\s\(?[a-j]\)?$))\s*(.*)$/is;
const FIELD =
  /^(explanation|rationale|feedback|reference|ref|source|topic|subject|category|course|level|difficulty|objective|points|pts|tags|obj|top|dif)\s?:\s*(.*)$/is;
/** What ExamView prints after a key, on the same line. */
const AFTER_KEY = /\s(?:PTS|DIF|REF|OBJ|TOP|NAT|STA|KEY|MSC):/;
const FURNITURE = /^(?:[-=*~]{3,}|~~|page \d+(?: of \d+)?)$/i;
/** A blank for the student's answer, or a Markdown heading, before a question's number. */
const BEFORE_NUMBER = /^(?:_{2,20}|#{1,6})\s{0,20}(?=\d{1,5}[.)]|question\s)/i;
const MARKDOWN_BOLD = /^(?:[-•] )?\*\*([^*]+)\*\*(.*)$/s;

function classified(text: string, bareOptions: boolean): Partial<ExamLine> {
  const [, id, poolKey, reference] = POOL_HEADING.exec(text) ?? [];
  if (id) return { opening: { text: "", key: poolKey, id, reference } };
  const [, value, stem = ""] = CALLED_QUESTION.exec(text) ?? [];
  if (value)
    return { opening: { text: stem }, number: { value: Number(value), style: "Q", star: false, text: stem } };
  const unnumbered = UNNUMBERED_QUESTION.exec(text)?.[1];
  if (unnumbered !== undefined) return { opening: { text: unnumbered } };
  if (text.startsWith("^ ")) return { key: { text: text.slice(2).trim(), isText: true } };
  const key = KEY.exec(text)?.[1];
  if (key !== undefined) return { key: { text: (key.split(AFTER_KEY)[0] as string).trim(), isText: false } };
  const [, name, content = ""] = FIELD.exec(text) ?? [];
  if (name) return { field: { name: name.toLowerCase(), text: content } };
  const [, star, open, letter, lateStar, close, rest = ""] =
    (bareOptions && BARE_OPTION.exec(text)) || OPTION.exec(text) || [];
  if (letter) {
    const place = letter.toUpperCase().charCodeAt(0) - 65;
    const style = `${open}${letter < "a" ? "A" : "a"}${close}`;
    return { option: { place, style, star: Boolean(star || lateStar), text: rest } };
  }
  const [, starred, before, digits, after, words = ""] = NUMBER.exec(text) ?? [];
  return digits
    ? { number: { value: Number(digits), style: `${before}1${after}`, star: !!starred, text: words } }
    : {};
}

/** Options side by side, or after their question: the parts of the line, or the line alone. */
function sideBySide(line: ExamLine, next: ExamLine | undefined, afterSplit: boolean): string[] {
  const { text, option } = line;
  if (option && (option.place === 0 || afterSplit)) {
    const inColumns = text.split(
      /(?<=\S[^.):\s]|[^a-z][.)]|\s\S|\w\w[.)])(?:\s*\t\s*| {2,})(?=\*?\(?[a-j][.)]\s)/i,
    );
    if (inColumns.length > 1) return inColumns;
    return next?.option?.place === option.place + 1 ? [text] : splitAtLabels(text);
  }
  const start = line.number && !next?.option ? text.search(/\s\*?\(?a[.)]\s/i) : -1;
  const options = start < 0 ? [] : splitAtLabels(text.slice(start + 1));
  return options.length > 2 ? [text.slice(0, start), ...options] : [text];
}

/** The lines that are not blank. `emphasised` holds line numbers. */
export function examLines(written: string[], emphasised?: Set<number>): ExamLine[] {
  // Trivia files label options with a bare letter, which elsewhere is just a word.
  const isTrivia = written.some((text) => text.startsWith("#Q "));
  const lines: ExamLine[] = [];
  let gap = false;
  let keyed = false;
  for (const [index, raw] of written.entries()) {
    const text = raw.trim();
    const blank = !text || FURNITURE.test(text);
    if (!blank) {
      const [, bold, rest] = MARKDOWN_BOLD.exec(text) ?? [];
      const bare = (bold ? bold + rest : text).replace(BEFORE_NUMBER, "");
      const look = { indent: raw.search(/\S/), gap, emphasised: emphasised?.has(index + 1) || rest === "" };
      const line: ExamLine = { line: index + 1, text, ...look, ...classified(bare, keyed) };
      if (line.key || line.opening) keyed = isTrivia && !line.opening;
      lines.push(line);
    }
    gap = blank;
  }
  let afterSplit = false;
  return lines.flatMap((line, index) => {
    const parts = line.text.length > 5000 ? [] : sideBySide(line, lines[index + 1], afterSplit);
    afterSplit = parts.length > 1;
    if (!afterSplit) return [line];
    return parts.map((text, part) => ({
      line: line.line,
      text,
      indent: line.indent,
      gap: line.gap && !part,
      ...classified(text.trim(), false),
    }));
  });
}
