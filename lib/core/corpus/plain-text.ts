import type { RemovalReason } from "./document";
import { DATE, DESIGNATION } from "./identity";
import { type Extraction, isSpelledOut, type Line, paragraph } from "./line";
import { anyOf, wholly } from "./preset";

/** No wrapped line is longer. */
const WRAPPED = 200;
/** Text whose lines are this long on average has lost its line breaks, as some PDF converters leave it. */
const RUN_TOGETHER = 5000;

const PAGE = `(?:${anyOf("pageLabel")}|[A-Z\\d]{1,2}-\\d{1,3}|[ivx]{1,5})`;
const NAME = `${DESIGNATION}(?:/\\w+ [\\w.-]+)?(?:, C\\d)?`;
const FOOTER = new RegExp(`${DATE} ${NAME} ${PAGE}\\b|\\b${PAGE} ${NAME} ${DATE}`, "gi");
const PAGE_LABEL = new RegExp(anyOf("pageLabel"), "i");
const HEADER = new RegExp(`\\b${anyOf("chapter", "part", "contents", "references", "index")} ?$`, "i");
const BREAKS = new RegExp(
  [
    `(?<=\\.{4} ?(?:${PAGE}|\\d{1,4})) `,
    "(?<=[.:)A-Z]) (?=[A-Z\\d]{1,2}-\\d{1,3}\\. [A-Z])",
    " (?=[•\\p{Co}] |Contents |Figures |Tables |DISTRIBUTION |HEADQUARTERS|This publication s)",
    "(?<= Contents| Figures| Tables) ",
  ].join("|"),
  "u",
);
const COVER = new RegExp(
  `^(${anyOf("banner")} )?(${DESIGNATION})(?: [A-Z]{4} \\d\\S+)? (.{3,120}?) ?(${DATE})?$`,
  "i",
);
const BACK_MATTER = (["references", "index"] as const).map((part) => [part, wholly(part)] as const);

/** The capitalised words with which both texts end. */
function sharedEnding(text: string, other = ""): string {
  const words = text.slice(-120).trimEnd().split(" ");
  const endings = words.map((_, at) => words.slice(at).join(" "));
  return (
    endings.find(
      (ending) =>
        /^\p{Lu}/u.test(ending) && !/\.| \p{Ll}{5}/u.test(ending) && other.trimEnd().endsWith(ending),
    ) ?? ""
  );
}

/** Finds the running headers, contents entries and numbered paragraphs in text without line breaks. */
function unrun(text: string): Line[] {
  const footers = [...text.matchAll(FOOTER)];
  const starts = [0, ...footers.map((footer) => footer.index + footer[0].length)];
  const bodies = starts.map((start, at) => text.slice(start, footers[at]?.index));
  return bodies.flatMap((body, at) => {
    const label = PAGE_LABEL.exec(footers[at - 1]?.[0] ?? "")?.[0].replace(/[-–]\d+$/, "");
    const removed: RemovalReason | undefined = BACK_MATTER.find(([, name]) => name.test(label ?? ""))?.[0];
    const footer = footers[at]?.[0];
    // Facing pages have different headers, so a header comes back every other page.
    const header =
      footer &&
      (HEADER.exec(body.slice(-40))?.[0] ||
        sharedEnding(body, bodies[at + 2]) ||
        sharedEnding(body, bodies[at - 2]));
    const kept = body.slice(0, header ? body.lastIndexOf(header) : undefined);
    const lines = kept
      .split(BREAKS)
      .map((piece, place) => paragraph(piece, { removed, whole: place > 0 || at === 0 }));
    return footer ? [...lines, paragraph(`${header} ${footer}`, { removed: "margin" })] : lines;
  });
}

function coverOf(first: Line): Line[] {
  const parts = COVER.exec(first.text.trim());
  return parts ? [parts[1], parts[2], parts[5], parts[6]].map((text) => paragraph(text ?? "")) : [first];
}

/** Letters with one space between them and two between words, as "t h e  e n d". */
function closeUp(line: string): string {
  return line.replace(
    /(?<!\S)(?:\p{L} ){3,}\p{L}(?=[.,;:]?(?:\s|$))(?: {2,}(?:\p{L} )*\p{L}(?=[.,;:]?(?:\s|$)))*/gu,
    (run) => (isSpelledOut(run.replaceAll(" ", "")) ? run.replace(/(?<! ) (?! )/g, "") : run),
  );
}

/** Lays text out as a typewriter would, so that it is cleaned as a PDF is. A form feed starts a page. */
export function plainTextLines(text: string): Extraction {
  const pages = text.replace(/\f\s*$/, "").split("\f");
  if (text.length > RUN_TOGETHER * text.split(/[\r\n\f]+/).length) {
    const [first = paragraph(""), ...rest] = unrun(text.replace(/\s+/g, " "));
    return { lines: [...coverOf(first), ...rest], pages: null };
  }
  const lines = pages.flatMap((page, index) =>
    page.split(/\r\n?|\n/).map((raw, row): Line => {
      const text = closeUp(raw.trim());
      const x = 5 * (raw.length - raw.trimStart().length);
      const box = { x, right: x + 5 * text.length, y: 12 * row, size: 10 };
      return { text, page: index + 1, ...box, whole: text.length > WRAPPED };
    }),
  );
  return { lines, pages: pages.length > 1 ? pages.length : null };
}
