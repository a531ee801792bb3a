import { and, eq, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { column } from "@/db/rows";
import { corpusChunks, corpusDocuments, corpusTexts } from "@/db/schema/corpus";
import type { ReadDocument } from "@/lib/adapters/documents";
import { groupBy } from "@/lib/core/collections";
import type { NewChunk } from "@/lib/core/corpus/chunks";

type Stored = Omit<NewChunk, "firstPage" | "lastPage"> & Record<"firstPage" | "lastPage", number | null>;

const contentOf = (chunk: Stored) => `${chunk.firstPage} ${chunk.lastPage} ${chunk.heading}\n${chunk.text}`;

/** A chunk that the document had before keeps its id. The others that it had are retired. */
async function storeChunks(tx: Database, corpusId: string, documentId: number, chunks: Stored[]) {
  const { id, heading, text, firstPage, lastPage, tokens } = corpusChunks;
  const own = eq(corpusChunks.documentId, documentId);
  const earlier = await tx
    .select({ id, heading, text, firstPage, lastPage, tokens })
    .from(corpusChunks)
    .where(own);
  const byContent = groupBy(earlier, contentOf);
  const placed = chunks.map((chunk, position) => ({
    ...chunk,
    position,
    id: earlier.length > 0 ? byContent.get(contentOf(chunk))?.shift()?.id : undefined,
  }));
  const gone = [...byContent.values()].flat().map((chunk) => chunk.id);
  if (gone.length > 0)
    await tx
      .update(corpusChunks)
      .set({ retired: true })
      .where(and(own, sql`not retired and id = any(${column("int", gone)})`));
  const kept = placed.filter((chunk) => chunk.id);
  if (kept.length > 0) {
    await tx.execute(sql`
      update ${corpusChunks} as chunk set retired = false, position = kept.position
      from unnest(${column(
        "int",
        kept.map((chunk) => chunk.id ?? 0),
      )}, ${column(
        "int",
        kept.map((chunk) => chunk.position),
      )})
        as kept(id, position)
      where chunk.id = kept.id and (chunk.retired or chunk.position <> kept.position)`);
  }
  const added = placed.filter((chunk) => !chunk.id);
  const of = (type: "int" | "text", key: keyof Stored | "position") =>
    column(
      type,
      added.map((chunk) => chunk[key]),
    );
  await tx.execute(sql`
    insert into ${corpusChunks} (corpus_id, document_id, position, heading, first_page, last_page, tokens, text)
    select ${corpusId}, ${documentId}, * from unnest(
      ${of("int", "position")}, ${of("text", "heading")}, ${of("int", "firstPage")}, ${of("int", "lastPage")},
      ${of("int", "tokens")}, ${of("text", "text")})`);
}

/** Stores what was read from a document, or the reason why nothing could be. */
export async function storeDocument(
  tx: Database,
  { id, corpusId, ...before }: typeof corpusDocuments.$inferSelect,
  read: ReadDocument | { failure: string },
): Promise<void> {
  const itself = eq(corpusDocuments.id, id);
  if ("failure" in read) {
    const nothing = { tokens: 0, removedTokens: 0, emptyPages: [], ocrPages: [], marking: null };
    await tx
      .update(corpusDocuments)
      .set({ status: "failed", ...read, ...nothing })
      .where(itself);
    await tx.delete(corpusTexts).where(eq(corpusTexts.documentId, id));
    return storeChunks(tx, corpusId, id, []);
  }
  const { facts, signature, chunks } = read;
  // A marking that OCR has only now brought to light was never released.
  const decision = facts.marking && !before.marking && before.decision === "use" ? null : before.decision;
  const usual = facts.marking && !decision ? "held" : "ready";
  const status = facts.failure ? "failed" : decision === "exclude" ? "excluded" : usual;
  await tx
    .update(corpusDocuments)
    .set({ ...facts, status, decision, signature: Buffer.from(signature.buffer) })
    .where(itself);
  const blocks = Buffer.from(read.blocks);
  await tx
    .insert(corpusTexts)
    .values({ documentId: id, blocks })
    .onConflictDoUpdate({ target: corpusTexts.documentId, set: { blocks } });
  const pageless = { firstPage: null, lastPage: null };
  await storeChunks(
    tx,
    corpusId,
    id,
    facts.pages ? chunks : chunks.map((chunk) => ({ ...chunk, ...pageless })),
  );
}
