import { eq, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { column } from "@/db/rows";
import { corpusDocuments } from "@/db/schema/corpus";
import { trainingDocuments } from "@/db/schema/lineage";
import { findingCopies, type Likeness } from "@/lib/core/corpus/same-document";

/** Copies what identifies the documents behind some training data, given as the file of each id. */
export async function noteDocuments(tx: Database, versionId: number, files: Map<number, string>) {
  const [ids, names] = [column("int", [...files.keys()]), column("text", [...files.values()])];
  await tx.execute(sql`
    insert into ${trainingDocuments} (version_id, document_id, file, hash, signature, type, number)
    select ${versionId}, used.id, coalesce(known.file, used.file), coalesce(known.hash, ''),
      known.signature, known.type, known.number
    from unnest(${ids}, ${names}) as used (id, file) left join ${corpusDocuments} known on known.id = used.id
    on conflict do nothing`);
}

type Document = Omit<Likeness, "type" | "number"> & Partial<Likeness>;

/** Gives a function that counts those of some documents that the training data drew on, in any copy. */
export async function countingDrawnOn(versionId: number): Promise<(documents: Document[]) => number> {
  const find = findingCopies(
    await db().select().from(trainingDocuments).where(eq(trainingDocuments.versionId, versionId)),
  );
  return (documents) => {
    const drawnOn = documents.filter(
      (document) => find({ type: null, number: null, ...document }).length > 0,
    );
    return new Set(drawnOn.map(({ documentId }) => documentId)).size;
  };
}
