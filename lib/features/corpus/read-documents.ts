import { gunzipSync } from "node:zlib";
import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { corpusDocuments, corpusTexts } from "@/db/schema/corpus";
import type { Block } from "@/lib/core/corpus/document";
import { ofTypes, usableDocument } from "./read-chunks";

export async function readBlocks(documentId: number): Promise<Block[]> {
  const [stored] = await db().select().from(corpusTexts).where(eq(corpusTexts.documentId, documentId));
  return stored ? JSON.parse(gunzipSync(stored.blocks).toString()) : [];
}

/** Each usable document with its cleaned text, one at a time, in order of file name. */
export async function* readDocuments({ corpusId, types }: { corpusId: string; types?: string[] }) {
  const { id, file, title, type, number, date, pages, tokens } = corpusDocuments;
  const documents = await db()
    .select({ id, file, title, type, number, date, pages, tokens })
    .from(corpusDocuments)
    .where(and(eq(corpusDocuments.corpusId, corpusId), usableDocument, ofTypes(types)))
    .orderBy(file);
  for (const document of documents) {
    const kept = (await readBlocks(document.id)).filter((block) => !block.removed);
    yield { ...document, text: kept.map((block) => block.text).join("\n\n") };
  }
}
