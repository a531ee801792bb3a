/** Moodle's XML format: https://docs.moodle.org/en/Moodle_XML_format */
import { DomUtils, parseDocument } from "htmlparser2";
import { Refusal } from "@/lib/core/errors";
import { markupParser } from "@/lib/core/text/markup";
import { checked, type Entry, extrasOf, keyByCredit, otherKind, type ParsedBank, REASONS } from "./draft";
import { categoryName } from "./gift";
import { htmlText } from "./html-text";

type Element = ReturnType<typeof DomUtils.findAll>[number];

const KINDS = new Map([
  ["shortanswer", "short-answer"],
  ["multianswer", "cloze"],
  ...["essay", "numerical", "matching", "cloze", "calculated", "description"].map(
    (kind) => [kind, kind] as const,
  ),
]);

const children = (parent: Element | undefined, name: string): Element[] =>
  DomUtils.getElementsByTagName(name, parent?.children ?? [], false);

function written(holder: Element | undefined): string {
  const content = children(holder, "text")[0]?.children ?? [];
  // Some writers put HTML straight into <text>, with no CDATA around it.
  const part = (node: (typeof content)[number]) =>
    "attribs" in node ? DomUtils.getOuterHTML(node) : DomUtils.textContent(node);
  return content.map(part).join("").trim();
}

/** Undefined if the text shows a picture. */
function plainText(holder: Element | undefined, inherited: string): string | undefined {
  const text = written(holder);
  if (text.includes("@@PLUGINFILE@@")) return undefined;
  return (holder?.attribs.format ?? inherited) === "html" ? htmlText(text) : text;
}

function entryOf(element: Element, line: number, category: string): Entry {
  const { type = "" } = element.attribs;
  if (!["multichoice", "multichoiceset", "truefalse"].includes(type)) {
    const kind = KINDS.get(type);
    return { line, reason: kind ? otherKind(kind) : "Its type is not multiple choice or true-or-false." };
  }
  const [stem] = children(element, "questiontext");
  // Moodle takes text of no stated format as HTML, which is safe only where it has HTML's closing tags.
  const format =
    stem?.attribs.format ?? (/<\/\w+>|<(?:br|img)\b/.test(written(stem)) ? "html" : "plain_text");
  const answers = children(element, "answer");
  const key = keyByCredit(answers.map((answer) => Number(answer.attribs.fraction ?? 0)));
  if ("reason" in key) return { line, ...key };
  const question = plainText(stem, format);
  const texts = answers.flatMap((answer) => plainText(answer, format) ?? []);
  const hasImage = children(element, "image").some((image) => DomUtils.textContent(image).trim());
  if (question === undefined || texts.length < answers.length || hasImage)
    return { line, reason: REASONS.picture };
  const choices =
    type === "truefalse" ? texts.map((text) => text.replace(/^[tf]/, (t) => t.toUpperCase())) : texts;
  const extras = extrasOf({
    title: written(children(element, "name")[0]),
    category,
    tags: children(children(element, "tags")[0], "tag").map(written).join(", "),
    explanation: plainText(children(element, "generalfeedback")[0], format),
  });
  return checked({ line, question, choices, ...key, extras });
}

/** The parser expands no entities that the file declares, and fetches nothing. */
export function parseMoodleXml(lines: string[]): ParsedBank {
  const xml = lines.join("\n");
  markupParser("xml", {}).end(xml);
  const document = parseDocument(xml, { xmlMode: true, withStartIndices: true, withEndIndices: true });
  const [quiz] = DomUtils.getElementsByTagName("quiz", document.children, false);
  if (!quiz) throw new Refusal("invalid", "The file has no <quiz>. Export the questions as Moodle XML.");
  if (!/<\/quiz\s*>/.test(xml))
    throw new Refusal("invalid", "The file ends before </quiz>. Export it again.");
  const entries: Entry[] = [];
  let category = "";
  let [line, counted] = [1, 0];
  for (const element of DomUtils.getElementsByTagName("question", quiz.children)) {
    for (; counted < (element.startIndex ?? 0); counted++) if (xml[counted] === "\n") line++;
    if (element.attribs.type === "category")
      category = categoryName(written(children(element, "category")[0]));
    else entries.push(entryOf(element, line, category));
  }
  return { entries, notes: [] };
}
