import { groupBy } from "@/lib/core/collections";
import { bandsOf, similarity } from "./signature";

export interface Likeness {
  documentId: number;
  hash: string;
  signature: Uint8Array | null;
  type: string | null;
  number: string | null;
}

const ALIKE = 0.7;

const binsOf = ({ signature }: Likeness) => new Uint32Array(Uint8Array.from(signature ?? []).buffer);

/** A plain serial number comes round every year, and so names no one publication. */
function namesOf({ documentId, hash, type, number }: Likeness): string[] {
  return [
    `id ${documentId}`,
    hash && `file ${hash}`,
    type && number?.includes("-") && `as ${type} ${number}`,
  ].filter((name): name is string => Boolean(name));
}

/** Gives a function that finds a document among these: the same file, another edition, or nearly the same words. */
export function findingCopies<Known extends Likeness>(known: Known[]): (document: Likeness) => Known[] {
  const entries = known.flatMap((one) => {
    const bins = binsOf(one);
    return [...namesOf(one), ...(one.signature ? bandsOf(bins) : [])].map((key) => ({ key, one, bins }));
  });
  const byKey = groupBy(entries, ({ key }) => key);
  return (document) => {
    const own = binsOf(document);
    const under = (keys: string[]) => keys.flatMap((key) => byKey.get(key) ?? []);
    const alike = under(document.signature ? bandsOf(own) : []).filter(
      ({ bins }) => similarity(own, bins) >= ALIKE,
    );
    return [...new Set([...under(namesOf(document)), ...alike].map(({ one }) => one))];
  };
}
