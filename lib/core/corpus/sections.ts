import type { Block, RemovalReason } from "./document";
import { anyOf } from "./preset";

export const SECTIONS = ["contents", "references", "acknowledgments", "index"] as const;

const TITLES = SECTIONS.map(
  (name) => [name, new RegExp(`^(?:${anyOf("chapter")}\\W+|\\d{1,2}\\.? )?${anyOf(name)}:?$`, "i")] as const,
);

/** A sentence, mostly in lower case, and not a citation with its year or address. */
function isProse(block?: Block): boolean {
  const { text = "" } = block ?? {};
  const words = text.split(" ");
  const cites = text.length < 400 && /\b(?:19|20)\d\d\b|https?:|cited in/i.test(text);
  return (
    !cites &&
    /[.:?]$/.test(text) &&
    words.length >= 5 &&
    words.filter((word) => /^\p{Ll}/u.test(word)).length > 0.6 * words.length
  );
}

/** If the next heading went unrecognised, a section must not take the text after it along. */
function ownPart(section: Block[], reason: (typeof SECTIONS)[number]): Block[] {
  const isTitle = (block?: Block) => block && block.text.length < 80 && !/[.,;:]$/.test(block.text);
  const end = section.findIndex((block, at) => {
    if (reason === "contents") return /\p{Ll}{2}\.$/u.test(block.text);
    if (reason === "acknowledgments") return at > 1 && isProse(section[at + 1]) && (isTitle(block) || at > 5);
    const from = at > 0 && isTitle(block) ? at + 1 : at;
    return [0, 1, 2].every((step) => isProse(section[from + step]));
  });
  return end < 0 ? section : section.slice(0, end);
}

/** Marks each section with such a title, up to the next heading that is as high. */
export function markSections(blocks: Block[], removes: RemovalReason[]): void {
  const kept = blocks.filter((block) => !block.removed);
  for (const [at, { level, text, removed }] of kept.entries()) {
    if (level === undefined || removed) continue;
    const [reason] = TITLES.find(([name, title]) => removes.includes(name) && title.test(text)) ?? [];
    if (!reason) continue;
    const next = kept.findIndex((block, place) => place > at && (block.level ?? Infinity) <= level);
    for (const block of ownPart(kept.slice(at, next < 0 ? undefined : next), reason)) block.removed = reason;
  }
}
