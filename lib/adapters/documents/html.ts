import { scriptText } from "@/lib/core/banks/html-text";
import { CELL, type Extraction, type Line, paragraph } from "@/lib/core/corpus/line";
import { Refusal } from "@/lib/core/errors";
import { markupParser } from "@/lib/core/text/markup";

const BLOCK =
  /^(?:address|article|aside|blockquote|body|br|caption|center|d[dlt]|details|div|fig(?:caption|ure)|footer|form|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|summary|table|title|tr)$/;
const UNSEEN = /^(?:script|style|noscript|template|svg|select|button)$/;
/** A row this long is a page laid out as a table, whose paragraphs are kept apart. */
const LONGEST_ROW = 600;

/** A web page's paragraphs. Its navigation, banner and footer count as running lines. */
export function htmlLines(html: string): Extraction {
  const lines: Line[] = [];
  const open: {
    name: string;
    heading?: string;
    unseen: boolean;
    margin: boolean;
    inArticle: boolean;
    inRow: boolean;
    items: number;
  }[] = [];
  const raised: number[] = [];
  let text = "";
  let label = "";
  let title: string | undefined;

  function endParagraph(): void {
    const own = text.trim().replace(/ \|$/, "");
    text = "";
    if (!own) return;
    const heading = open.at(-1)?.heading;
    const level = heading ? Number(heading[1]) : undefined;
    const removed = open.at(-1)?.margin ? "margin" : undefined;
    if (heading === "title") title ??= own;
    else lines.push(paragraph(label + own, { level, removed }));
    label = "";
  }

  function breakAt(name: string): void {
    if (!BLOCK.test(name)) return;
    const inCell = open.at(-1)?.inRow && !/^(?:tr|table|h\d)$/.test(name) && text.length < LONGEST_ROW;
    // A break in mid-sentence only wraps it.
    if (inCell || (name === "br" && /[\p{Ll},]\s*$/u.test(text.slice(-20)) && text.length > 50)) text += " ";
    else endParagraph();
  }

  markupParser("html", {
    onopentag(name, { hidden, role = "" }) {
      breakAt(name);
      const parent = open.at(-1);
      if (/^t[dh]$/.test(name) && text.trim()) text += CELL;
      if (name === "li" && parent) label = parent.name === "ol" ? `${++parent.items}. ` : "• ";
      if (name === "sup" || name === "sub") raised.push(text.length);
      const frames =
        name === "nav" ||
        /^(?:navigation|banner|contentinfo)$/.test(role) ||
        (/^(?:header|footer)$/.test(name) && !parent?.inArticle);
      open.push({
        name,
        heading: /^(?:h[1-6]|title)$/.test(name) ? name : parent?.heading,
        unseen: parent?.unseen || UNSEEN.test(name) || hidden !== undefined,
        margin: (parent?.margin || frames) && name !== "h1",
        inArticle: parent?.inArticle || /^(?:article|main|section)$/.test(name),
        inRow: parent?.inRow || /^t[rdh]$/.test(name),
        items: 0,
      });
    },
    ontext(piece) {
      if (!open.at(-1)?.unseen) text += piece;
    },
    onclosetag(name) {
      if (name === "sup" || name === "sub") {
        const start = raised.pop() ?? text.length;
        text = text.slice(0, start) + scriptText(text.slice(start), name === "sup");
      }
      breakAt(name);
      open.pop();
    },
  }).end(html);
  endParagraph();
  return { lines, pages: null, title: lines.find((line) => line.level === 1)?.text ?? title };
}

async function htmlOf(markdown: string): Promise<string> {
  const { marked } = await import("marked");
  try {
    return marked.parse(markdown, { async: false });
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new Refusal("too_large", "The file's Markdown is nested too deeply. Save it as text.", { cause });
  }
}

export async function markdownLines(markdown: string): Promise<Extraction> {
  const [frontMatter = ""] = /^---\r?\n\w+:[\s\S]{0,4000}?\n---\s/.exec(markdown) ?? [];
  const { lines, title } = htmlLines(await htmlOf(markdown.slice(frontMatter.length)));
  const fields = frontMatter.split("\n").filter((field) => field.includes(":"));
  return {
    lines: [...fields.map((field) => paragraph(field, { removed: "margin" })), ...lines],
    pages: null,
    title: /^title: *["']?(.*?)["']?\s*$/m.exec(frontMatter)?.[1] ?? title,
  };
}
