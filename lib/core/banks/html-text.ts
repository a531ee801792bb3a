import { markupParser } from "@/lib/core/text/markup";

const BLOCK = /^(?:p|div|li|ul|ol|tr|table|pre|h\d|blockquote|hr)$/;
const MEDIA = /^(?:img|svg|video|audio|object|embed|iframe)$/;
/** Stands in for a space that `<pre>` keeps, while the other spaces are tidied. */
const KEPT_SPACE = "\uFDD0";

/** What a reader sees of some HTML; undefined if they would see a picture. */
export function htmlText(html: string): string | undefined {
  let text = "";
  let hasMedia = false;
  let hidden = 0;
  let preformatted = 0;
  const lists: (number | undefined)[] = [];
  const raised: number[] = [];
  const parser = markupParser("html", {
    onopentagname(name) {
      hasMedia ||= MEDIA.test(name);
      if (name === "script" || name === "style") hidden++;
      if (name === "pre") preformatted++;
      if (name === "br" || BLOCK.test(name)) text += "\n";
      if (name === "ol" || name === "ul") lists.push(name === "ol" ? 0 : undefined);
      if (name === "sup" || name === "sub") raised.push(text.length);
      if (name !== "li") return;
      const count = lists.at(-1);
      if (count !== undefined) lists[lists.length - 1] = count + 1;
      text += count === undefined ? "- " : `${count + 1}. `;
    },
    ontext(piece) {
      if (!hidden) text += preformatted ? piece.replace(/[ \t]/g, KEPT_SPACE) : piece.replace(/\s+/g, " ");
    },
    onclosetag(name) {
      if (name === "script" || name === "style") hidden--;
      if (name === "pre") preformatted--;
      if (BLOCK.test(name)) text += "\n";
      if (name === "td" || name === "th") text += " | ";
      if (name === "ol" || name === "ul") lists.pop();
      if (name !== "sup" && name !== "sub") return;
      const start = raised.pop() ?? text.length;
      text = text.slice(0, start) + scriptText(text.slice(start), name === "sup");
    },
  });
  parser.end(html);
  const lines = text.split("\n").map((line) => line.replace(/ +/g, " ").trim().replace(/ \|$/, ""));
  return hasMedia ? undefined : lines.filter(Boolean).join("\n").replaceAll(KEPT_SPACE, " ").trim();
}

/** Raised or lowered text in plain characters, so that ten squared is not read as 102. */
export function scriptText(text: string, raised: boolean): string {
  if (/^(?:st|nd|rd|th|[®™°]|)$/.test(text.trim())) return text;
  return (raised ? "^" : "_") + (/^-?\w+$/.test(text) ? text : `(${text})`);
}
