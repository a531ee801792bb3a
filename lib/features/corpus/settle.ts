import { and, eq, ne, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { column } from "@/db/rows";
import { corpusDocuments } from "@/db/schema/corpus";
import { standingsOf } from "@/lib/core/corpus/standing";
import { lockCorpus } from "./find-corpus";

/** Works out again which documents are held back, superseded or duplicates. Call it in a transaction. */
export async function settleCorpus(tx: Database, corpusId: string): Promise<void> {
  await lockCorpus(tx, corpusId);
  const documents = await tx
    .select()
    .from(corpusDocuments)
    .where(and(eq(corpusDocuments.corpusId, corpusId), ne(corpusDocuments.status, "waiting")));
  const standings = standingsOf(
    documents.map((row) => ({
      ...row,
      signature: row.signature && new Uint32Array(Uint8Array.from(row.signature).buffer),
    })),
  );
  const changed = documents.flatMap(({ id, status, givesWayTo }) => {
    const now = standings.get(id);
    return now && (now.status !== status || now.givesWayTo !== givesWayTo) ? { id, ...now } : [];
  });
  const of = (type: "int" | "text", key: keyof (typeof changed)[number]) =>
    column(
      type,
      changed.map((row) => row[key]),
    );
  await tx.execute(sql`
    update ${corpusDocuments} as document set status = new.status, gives_way_to = new.other
    from unnest(${of("int", "id")}, ${of("text", "status")}, ${of("int", "givesWayTo")}) as new(id, status, other)
    where document.id = new.id and document.status <> 'waiting'`);
}
