/** About 1,500 tokens. Axolotl drops the end of a long row, and the gate removes a row whole. */
export const PART_CHARACTERS = 6000;

/** Cuts a document into parts, at a paragraph's end if one is near, or else at a sentence's or a word's. */
export function splitText(text: string, longest = PART_CHARACTERS): string[] {
  const parts: string[] = [];
  for (let from = 0; from < text.length; ) {
    let part = text.slice(from, from + longest);
    if (from + part.length < text.length) {
      const cuts = ["\n\n", ". ", "\n", " "].map((mark) => part.lastIndexOf(mark) + mark.length);
      part = part
        .slice(
          0,
          cuts.find((cut) => cut > longest / 2),
        )
        .replace(/[\ud800-\udbff]$/, "");
    }
    from += part.length;
    if (part.trim()) parts.push(part.trim());
  }
  return parts;
}
