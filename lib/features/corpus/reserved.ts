import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { corpusDocuments, reservations } from "@/db/schema/corpus";
import { findingCopies } from "@/lib/core/corpus/same-document";

/** A corpus's documents in order of file name, each with the reservations that cover it. */
export async function readReserving(corpusId: string, on: Database = db()) {
  const { id, hash, signature, type, number, title, file, status, tokens } = corpusDocuments;
  const documents = await on
    .select({ documentId: id, hash, signature, type, number, title, file, status, tokens })
    .from(corpusDocuments)
    .where(eq(corpusDocuments.corpusId, corpusId))
    .orderBy(file);
  const find = findingCopies(await on.select().from(reservations));
  return documents.map((document) => {
    const covering = find(document).map((reservation) => reservation.id);
    return { ...document, covering, reserved: covering.length > 0 };
  });
}

/** The documents of a corpus that no training may use, whether they were reserved in it or in another. */
export async function reservedDocuments(corpusId: string): Promise<Set<number>> {
  if ((await db().$count(reservations)) === 0) return new Set();
  const documents = await readReserving(corpusId);
  return new Set(documents.filter(({ reserved }) => reserved).map(({ documentId }) => documentId));
}
