import { groupBy } from "@/lib/core/collections";
import type { Decision, DocumentStatus } from "./document";
import type { Edition } from "./identity";
import { bandsOf, similarity } from "./signature";

export interface DocumentFacts {
  id: number;
  failure: string | null;
  marking: string | null;
  decision: Decision | null;
  type: string | null;
  number: string | null;
  date: string | null;
  supersedes: Edition[] | null;
  pages: number | null;
  tokens: number;
  signature: Uint32Array | null;
}

export interface Standing {
  status: DocumentStatus;
  givesWayTo: number | null;
}

const nameOf = ({ type, number }: { type: string | null; number: string | null }) =>
  type && `${type} ${number}`;

/** "2019-01" is neither before nor after "2019-01-21". */
const isBefore = (a: string | null, b: string | null) => Boolean(a && b && a < b && !b.startsWith(a));

/** Which document, if any, takes the place of each. */
function successors(documents: DocumentFacts[]): Map<number, number> {
  const editions = groupBy(documents, nameOf);
  const found = new Map<number, number>();
  // Oldest first, so that the newest successor is the one named.
  for (const later of documents.toSorted((a, b) => (a.date ?? "").localeCompare(b.date ?? ""))) {
    for (const stated of later.supersedes ?? []) {
      for (const earlier of editions.get(nameOf(stated)) ?? []) {
        const isOther = nameOf(stated) !== nameOf(later);
        const isMeant = stated.date && earlier.date ? !isBefore(stated.date, earlier.date) : isOther;
        const isOlder =
          isBefore(earlier.date, later.date) ||
          (isOther && !(earlier.date && later.date)) ||
          (!later.date && earlier.date);
        if (isMeant && isOlder) found.set(earlier.id, later.id);
      }
    }
    // A plain serial number comes round every year, and a few changed pages are no new edition.
    if (!later.number?.includes("-")) continue;
    for (const earlier of editions.get(nameOf(later)) ?? [])
      if (isBefore(earlier.date, later.date) && later.tokens > earlier.tokens / 3)
        found.set(earlier.id, later.id);
  }
  return found;
}

/** Orders and forms may differ in a name alone, so a short or differently numbered text must match fully. */
function isDuplicate(a: DocumentFacts, b: DocumentFacts): boolean {
  const share = a.signature && b.signature ? similarity(a.signature, b.signature) : 0;
  const differ = a.type && b.type && nameOf(a) !== nameOf(b);
  if (differ || Math.min(a.tokens, b.tokens) < 1000) return share === 1 && Math.abs(a.tokens - b.tokens) <= 2;
  return share >= (a.type && b.type ? 0.8 : 0.9);
}

/** The status of every document of a corpus that has been read. */
export function standingsOf(documents: DocumentFacts[]): Map<number, Standing> {
  const successor = successors(
    documents.filter(({ failure, decision }) => !failure && decision !== "exclude"),
  );
  const keptByBand = new Map<string, DocumentFacts[]>();

  function standingOf(document: DocumentFacts): [DocumentStatus, number?] {
    const { id, failure, marking, decision, signature } = document;
    if (failure) return ["failed"];
    if (decision === "exclude") return ["excluded"];
    if (marking && !decision) return ["held"];
    // Releasing a marked document says nothing about its being current, or a copy.
    const overruled = decision === "use" && !marking;
    if (successor.has(id) && !overruled) return ["superseded", successor.get(id)];
    const bands = signature ? bandsOf(signature) : [];
    const alike = new Set(bands.flatMap((band) => keptByBand.get(band) ?? []));
    const original = overruled ? undefined : [...alike].find((other) => isDuplicate(document, other));
    if (original) return ["duplicate", original.id];
    for (const band of bands) if (!keptByBand.get(band)?.push(document)) keptByBand.set(band, [document]);
    return ["ready"];
  }

  // Of two copies, the one with pages is kept, and else the one added first.
  const inOrder = documents.toSorted(
    (a, b) => Number(a.pages === null) - Number(b.pages === null) || a.id - b.id,
  );
  return new Map(
    inOrder.map((document) => {
      const [status, givesWayTo = null] = standingOf(document);
      return [document.id, { status, givesWayTo }];
    }),
  );
}
