import { and, eq, gt, inArray, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { corpusDocuments } from "@/db/schema/corpus";
import { syntheticPairs as pairs } from "@/db/schema/synthesis";
import type { Category, Pair } from "@/lib/core/synthesis/categories";
import { ACCEPTED_STATES } from "@/lib/core/synthesis/outcomes";
import { usableDocument } from "@/lib/features/corpus";

export interface AcceptedPair extends Pair {
  /** Unique within its set. */
  id: number;
  category: Category;
  chunkId: number;
  documentId: number;
}

const BATCH = 2000;

/** The pairs that may become training data, as reviewers left them, from documents that are still usable. */
export async function* readAcceptedPairs(synthesisId: string): AsyncGenerator<AcceptedPair[]> {
  const { id, category, chunkId, documentId } = pairs;
  const question = sql<string>`coalesce(${pairs.editedQuestion}, ${pairs.question})`;
  const answer = sql<string>`coalesce(${pairs.editedAnswer}, ${pairs.answer})`;
  const accepted = and(eq(pairs.synthesisId, synthesisId), inArray(pairs.state, ACCEPTED_STATES));
  for (let after = -1; ; ) {
    const batch = await inKeyOrder(db(), (tx) =>
      tx
        .select({ id, question, answer, category, chunkId, documentId })
        .from(pairs)
        .innerJoin(corpusDocuments, eq(corpusDocuments.id, documentId))
        .where(and(accepted, usableDocument, gt(id, after)))
        .orderBy(id)
        .limit(BATCH),
    );
    const last = batch.at(-1);
    if (!last) return;
    yield batch;
    after = last.id;
  }
}
