import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { corpusDocuments } from "@/db/schema/corpus";
import { type Chunk, usableDocument } from "@/lib/features/corpus";
import { repeat } from "@/lib/platform/repeat";

const LOOK_EVERY_MS = 500;

/** Keeps up, during a turn, with documents that are held back. */
export async function watchTurn(corpusId: string) {
  let usable = new Set<number>();
  async function look() {
    const documents = await db()
      .select({ id: corpusDocuments.id })
      .from(corpusDocuments)
      .where(and(eq(corpusDocuments.corpusId, corpusId), usableDocument));
    usable = new Set(documents.map((document) => document.id));
  }

  await look();
  return {
    isUsable: (chunk: Pick<Chunk, "documentId">) => usable.has(chunk.documentId),
    // If the database is away, the next write says so.
    close: repeat(LOOK_EVERY_MS, look),
  };
}
