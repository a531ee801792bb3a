import { and, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { corpusChunks, corpusDocuments } from "@/db/schema/corpus";

/** Stands for the type of a document in which none was recognised. */
export const OTHER_TYPE = "MISC";

/** Not held back, excluded, a duplicate, superseded or unreadable. A condition on `corpusDocuments`. */
export const usableDocument = eq(corpusDocuments.status, "ready");

/** A condition on `corpusChunks` joined to `corpusDocuments`. */
export const usableChunk = sql`(not ${corpusChunks.retired} and ${usableDocument})`;

export const documentType = sql<string>`coalesce(${corpusDocuments.type}, ${OTHER_TYPE})`;

/** No condition when no types are given. */
export const ofTypes = (types?: string[]) => (types?.length ? inArray(documentType, types) : undefined);

export function selectChunks(where: SQL | undefined) {
  const { id, documentId, heading, firstPage, lastPage, tokens, text } = corpusChunks;
  const { file, type, number, title } = corpusDocuments;
  return db()
    .select({ id, documentId, heading, firstPage, lastPage, tokens, text, file, type, number, title })
    .from(corpusChunks)
    .innerJoin(corpusDocuments, eq(corpusDocuments.id, documentId))
    .where(where);
}

export type Chunk = Awaited<ReturnType<typeof selectChunks>>[number];

/** The usable chunks, in order of id. */
export function readChunks(page: {
  corpusId: string;
  types?: string[];
  afterId?: number;
  limit: number;
}): Promise<Chunk[]> {
  const next = and(eq(corpusChunks.corpusId, page.corpusId), gt(corpusChunks.id, page.afterId ?? 0));
  return selectChunks(and(next, usableChunk, ofTypes(page.types)))
    .orderBy(corpusChunks.id)
    .limit(page.limit);
}

/** Chunks that something cites, whether or not they are still usable, in no set order. */
export function chunksById(ids: number[]): Promise<Chunk[]> {
  return selectChunks(inArray(corpusChunks.id, ids));
}
