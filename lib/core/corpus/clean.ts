import { groupBy } from "@/lib/core/collections";
import { markContents } from "./contents";
import type { Block, ProfileName, RemovalReason } from "./document";
import { withSpace, wordMender } from "./hyphens";
import { type Identity, identify } from "./identity";
import type { Extraction, Line } from "./line";
import { markMargins } from "./margins";
import { findMarking } from "./markings";
import { toBlocks } from "./paragraphs";
import { markSections, SECTIONS } from "./sections";

const RULES: Record<ProfileName, { removes: RemovalReason[]; mends: boolean; lowerCase: boolean }> = {
  standard: { removes: [...SECTIONS, "margin", "blank-page"], mends: true, lowerCase: false },
  "traclm-v2": { removes: ["contents", "references", "acknowledgments"], mends: false, lowerCase: true },
  "traclm-v1": { removes: [], mends: false, lowerCase: true },
};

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
