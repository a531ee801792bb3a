import { and, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column } from "@/db/rows";
import { corpusChunks } from "@/db/schema/corpus";
import { invalidField } from "@/lib/core/errors";
import type { Passage } from "@/lib/core/task-building/forms";
import { type Chunk, chunksById, readReserving } from "@/lib/features/corpus";
import { citation } from "@/lib/features/corpus/schemas";
import { originOf } from "@/lib/features/synthesis";
import type { Build } from "./find-build";

type Choice = Pick<Build, "corpusId" | "corpusName" | "reservedOnly">;

/** About three million tokens, which is ample for the largest task and keeps memory flat. */
const MOST_CHUNKS = 10_000;
/** A larger corpus is sampled in runs of neighbouring chunks, since distractors come from nearby. */
const RUN = 50;

export async function chooseDocuments({ corpusId, corpusName, reservedOnly }: Choice) {
  const ready = (await readReserving(corpusId)).filter(({ status }) => status === "ready");
  const chosen = ready.filter(({ reserved }) => reserved || !reservedOnly);
  if (chosen.length > 0) return chosen;
  const [field, message] =
    ready.length > 0
      ? [
          "documents",
          "has no document that is reserved for evaluation. Reserve some first, or build from all.",
        ]
      : ["corpus", "has no ready document. A trainer can add some."];
  throw invalidField(field, `${corpusName} ${message}`);
}

function passageOf(chunk: Chunk): Passage {
  const page = chunk.firstPage === null ? "" : `, page ${chunk.firstPage}`;
  return {
    documentId: chunk.documentId,
    document: citation(chunk),
    source: originOf(chunk) + page,
    text: chunk.text,
  };
}

/** The passages in an order that follows from the files alone, and the documents that they are from. */
export async function readSources(build: Choice & Pick<Build, "seed">) {
  const chosen = (await chooseDocuments(build)).sort((a, b) => (a.hash < b.hash ? -1 : 1));
  const { id, documentId, position, retired } = corpusChunks;
  const ids = column(
    "int",
    chosen.map((document) => document.documentId),
  );
  const rank = sql<number>`array_position(${ids}, ${documentId})`;
  const sampled = await db()
    .select({ id, position, rank })
    .from(corpusChunks)
    .where(and(sql`${documentId} = any(${ids})`, eq(retired, false)))
    .orderBy(sql`md5(concat_ws(' ', ${build.seed}::int, ${rank}, ${position} / ${RUN}::int))`, position)
    .limit(MOST_CHUNKS);
  const chunks = new Map((await chunksById(sampled.map((one) => one.id))).map((chunk) => [chunk.id, chunk]));
  const passages = sampled
    .sort((a, b) => a.rank - b.rank || a.position - b.position)
    .flatMap((one) => chunks.get(one.id) ?? [])
    .map(passageOf);
  const read = new Set(passages.map((passage) => passage.documentId));
  const documents = chosen.filter((document) => read.has(document.documentId));
  return {
    passages,
    documents: documents.map((document) => ({ ...document, citation: citation(document) })),
  };
}
