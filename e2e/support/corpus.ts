import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import { db } from "@/db/client";
import { corpora, corpusChunks, corpusDocuments, corpusTexts } from "@/db/schema/corpus";
import { estimateTokens } from "@/lib/core/corpus/document";

/**
 * Stores a corpus without reading any file. A document is its text, or `{text, ...columns}` such as
 * `type` and `status`. Each paragraph (they are parted by an empty line) is one chunk on its own page.
 */
export async function addCorpus(documents, name = `corpus-${randomUUID().slice(0, 8)}`) {
  const [corpus] = await db().insert(corpora).values({ name }).returning();
  const corpusId = corpus.id;
  const documentIds = [];
  const chunkIds = [];
  for (const [index, document] of documents.entries()) {
    const { text, ...columns } = typeof document === "string" ? { text: document } : document;
    const blocks = text.split("\n\n").map((text, place) => ({ text, page: place + 1 }));
    const usual = { file: `${index + 1}.txt`, title: `Document ${index + 1}`, status: "ready" };
    const facts = {
      hash: randomUUID(),
      pages: blocks.length,
      tokens: estimateTokens(text),
    };
    const [{ id: documentId }] = await db()
      .insert(corpusDocuments)
      .values({ corpusId, ...usual, ...facts, ...columns })
      .returning();
    await db()
      .insert(corpusTexts)
      .values({ documentId, blocks: gzipSync(JSON.stringify(blocks)) });
    const chunks = blocks.map(({ text, page }) => {
      const place = { position: page - 1, heading: "", firstPage: page, lastPage: page };
      return { corpusId, documentId, text, tokens: estimateTokens(text), ...place };
    });
    const stored = await db().insert(corpusChunks).values(chunks).returning({ id: corpusChunks.id });
    documentIds.push(documentId);
    chunkIds.push(...stored.map(({ id }) => id));
  }
  return { ...corpus, documentIds, chunkIds };
}
