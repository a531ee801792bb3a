import { markContents } from "./contents";
import type { Block, ProfileName, RemovalReason } from "./document";
import { withSpace, wordMender } from "./hyphens";
import { type Identity, identify } from "./identity";
import { type Extraction, groupBy, type Line } from "./line";
import { markMargins } from "./margins";
import { findMarking } from "./markings";
import { toBlocks } from "./paragraphs";
import { anyOf } from "./preset";

const SECTIONS = ["contents", "references", "acknowledgments", "index"] as const;

const RULES: Record<ProfileName, { removes: RemovalReason[]; mends: boolean; lowerCase: boolean }> = {
  standard: { removes: [...SECTIONS, "margin", "blank-page"], mends: true, lowerCase: false },
  "traclm-v2": { removes: ["contents", "references", "acknowledgments"], mends: false, lowerCase: true },
  "traclm-v1": { removes: [], mends: false, lowerCase: true },
};

const SECTION_TITLES = SECTIONS.map(
  (name) => [name, new RegExp(`^(?:${anyOf("chapter")}\\W+|\\d{1,2}\\.? )?${anyOf(name)}:?$`, "i")] as const,
);

/** Fewer letters than this, beside running lines, make a page one without text. */
const FEWEST_LETTERS = 20;

export interface Cleaned extends Identity {
  blocks: Block[];
  marking: string | null;
  emptyPages: number[];
}

function tidy(text: string): string {
  return text
    .replace(/[\uFB00-\uFB06]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/^\p{Co} /u, "• ")
    .replace(/[\u2010\u2011]/g, "-")
    .replace(/\u00AD(?!$)|[\u200B\uFEFF\uFFFE]/g, "")
    .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ")
    .trim()
    .toWellFormed();
}

const isProse = ({ text }: Block) =>
  text.length > 400 && (text.match(/ \p{Ll}{2}/gu)?.length ?? 0) > text.length / 8;

/** Marks each section with such a title, up to the next heading that is as high. */
function markSections(blocks: Block[], removes: RemovalReason[]): void {
  const kept = blocks.filter((block) => !block.removed);
  for (const [at, title] of kept.entries()) {
    const { level } = title;
    if (level === undefined || title.removed) continue;
    const [reason] =
      SECTION_TITLES.find(([name, pattern]) => removes.includes(name) && pattern.test(title.text)) ?? [];
    if (!reason) continue;
    const next = kept.findIndex((block, place) => place > at && (block.level ?? Infinity) <= level);
    const section = kept.slice(at, next < 0 ? undefined : next);
    // If the next heading went unrecognised, the section must not take the text after it along.
    const prose = section.findIndex((block, place) =>
      reason === "contents"
        ? /\p{Ll}{2}\.$/u.test(block.text)
        : place > (reason === "acknowledgments" ? 3 : 0) &&
          isProse(block) &&
          section.slice(place + 1, place + 4).some(isProse),
    );
    for (const block of prose < 0 ? section : section.slice(0, prose)) block.removed = reason;
  }
}

function emptyPagesOf(lines: Line[], pages: number): number[] {
  const byPage = groupBy(lines, (line) => line.page);
  return Array.from({ length: pages }, (_, at) => at + 1).filter((page) => {
    const own = byPage.get(page)?.filter((line) => line.removed !== "margin") ?? [];
    return (
      !own.some((line) => line.removed) &&
      own.reduce((sum, line) => sum + line.text.length, 0) < FEWEST_LETTERS
    );
  });
}

/** Everything that is learnt from a document's lines. Markings are found whatever the profile. */
export function clean(extraction: Extraction, file: string, profile: ProfileName): Cleaned {
  const { removes, mends, lowerCase } = RULES[profile];
  const lines = extraction.lines
    .map((line) => ({ ...line, text: tidy(line.text) }))
    .filter((line) => line.text);
  const identity = identify(lines, file, extraction.title && tidy(extraction.title));
  markMargins(lines);
  const marking = findMarking(lines, extraction.pages !== null);
  const emptyPages = emptyPagesOf(lines, extraction.pages ?? 0);
  markContents(lines);
  for (const line of lines) {
    if (line.removed && !removes.includes(line.removed))
      Object.assign(line, { removed: undefined, whole: true, bold: false });
  }
  const blocks = toBlocks(lines, mends ? wordMender(lines) : withSpace);
  markSections(blocks, removes);
  if (lowerCase) for (const block of blocks) block.text = block.text.toLowerCase();
  return { ...identity, blocks, marking, emptyPages };
}
