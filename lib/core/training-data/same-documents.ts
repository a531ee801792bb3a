import { bandsOf, similarity } from "@/lib/core/corpus/signature";

/** What identifies a corpus's document, even after the corpus is gone. */
export interface DocumentTrace {
  documentId: number;
  hash: string | null;
  signature: Uint8Array | null;
}

const SAME_TEXT = 0.8;

const binsOf = ({ signature }: DocumentTrace) =>
  signature && new Uint32Array(Uint8Array.from(signature).buffer);

/** How many of the documents are among the others: as the same entry, the same file, or the same text. */
export function countAmong(documents: DocumentTrace[], others: DocumentTrace[]): number {
  if (documents.length === 0) return 0;
  const names = new Set(others.flatMap(({ documentId, hash }) => [documentId, hash ?? documentId]));
  const byBand = new Map<string, Uint32Array[]>();
  for (const bins of others.flatMap((other) => binsOf(other) ?? []))
    for (const band of bandsOf(bins)) byBand.set(band, [...(byBand.get(band) ?? []), bins]);
  return documents.filter((document) => {
    if (names.has(document.documentId) || names.has(document.hash ?? "")) return true;
    const bins = binsOf(document);
    return (
      bins &&
      bandsOf(bins).some((band) => byBand.get(band)?.some((other) => similarity(bins, other) >= SAME_TEXT))
    );
  }).length;
}
