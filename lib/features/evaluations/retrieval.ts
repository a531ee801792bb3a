import { and, count, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { corpora, corpusChunks, corpusDocuments } from "@/db/schema/corpus";
import type { Actor } from "@/lib/core/access/actor";
import { invalidField } from "@/lib/core/errors";
import { type RetrievedPassage, USUAL_PASSAGES } from "@/lib/core/harness/retrieval";
import type { Chunk } from "@/lib/features/corpus";
import type { Retriever } from "@/lib/features/tasks";
import { operation } from "@/lib/platform/operation";
import type { EvaluationSettings } from "./schemas";

// Loaded only when a corpus is wanted, as most evaluations start without one.
const loadCorpus = () => import("@/lib/features/corpus");

/** A prompt's own furniture, such as "B." and "Answer:", which would match paragraph letters and headings. */
const LABELS = /^[ \t]*(?:\(?[A-J][.)](?=\s)|(?:Question|Answer|Options|Choices|Q|A):)/gm;

function passageOf({ type, number, title, firstPage, text }: Chunk): RetrievedPassage {
  const publication = type && number ? `${type} ${number}` : title;
  return { source: firstPage ? `${publication}, page ${firstPage}` : publication, text };
}

/** What finds the passages that the settings ask for, if they ask for any. */
export async function retrieverFor(
  actor: Actor,
  { corpus, passages }: EvaluationSettings,
): Promise<Retriever | undefined> {
  if (corpus === undefined) {
    if (passages === undefined) return undefined;
    throw invalidField("corpus", "Passages come from a corpus. Name one (--corpus).");
  }
  const { findCorpus, searchChunks, usableChunk } = await loadCorpus();
  const { id, name } = await findCorpus(actor, corpus);
  // A chunk never changes, so the ids of the usable ones stand for the corpus's contents.
  const { chunks, sum } = only(
    await db()
      .select({ chunks: count(), sum: sql<string>`sum(hashint8extended(${corpusChunks.id}, 0))` })
      .from(corpusChunks)
      .innerJoin(corpusDocuments, eq(corpusDocuments.id, corpusChunks.documentId))
      .where(and(eq(corpusChunks.corpusId, id), usableChunk)),
  );
  if (chunks === 0) {
    throw invalidField("corpus", `The corpus "${name}" has no usable text yet.`);
  }
  const most = passages ?? USUAL_PASSAGES;
  return {
    corpus: name,
    passages: most,
    stamp: BigInt.asUintN(48, BigInt(sum)).toString(16).padStart(12, "0"),
    find: async (question) => (await searchChunks(id, question.replace(LABELS, " "), most)).map(passageOf),
  };
}

export const listCorpora = operation("evaluations:run")
  .route({
    method: "GET",
    path: "/evaluation-corpora",
    summary: "List the corpora that passages can come from",
  })
  .output(z.array(z.object({ name: z.string(), documents: z.int() })))
  .handler(async () =>
    db()
      .select({ name: corpora.name, documents: count() })
      .from(corpora)
      .innerJoin(corpusDocuments, eq(corpusDocuments.corpusId, corpora.id))
      .where((await loadCorpus()).usableDocument)
      .groupBy(corpora.name)
      .orderBy(corpora.name),
  );
