import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { corpusChunks, corpusDocuments } from "@/db/schema/corpus";
import { type Chunk, selectChunks, usableChunk } from "./read-chunks";

/** A word in this many chunks is common: it adds to a chunk's score, but does not make it a candidate. */
const COMMON = 1000;
const MOST_WORDS = 16;
const MOST_CANDIDATES = 2000;

interface Word extends Record<string, unknown> {
  /** Its stem, quoted as a `tsquery`. */
  query: string;
  chunks: number;
}

/** The query's words that occur in the corpus, rarest first. */
async function findWords(corpusId: string, query: string): Promise<Word[]> {
  const words = await db().execute<Word>(sql`
    select query, (
      select count(*)::int from (
        select from ${corpusChunks}
        where search @@ query::tsquery and corpus_id = ${corpusId} and not retired limit ${COMMON}
      ) as hits) as chunks
    from unnest(tsvector_to_array(to_tsvector('english', ${storable(query).replace(/[-/]/g, " ")}))) as stem,
      lateral (select array_to_tsvector(array[stem])::text as query) as quoted
    order by chunks, query`);
  return words.filter((word) => word.chunks > 0).slice(0, MOST_WORDS);
}

const matches = (words: Word[], operator: "&" | "|") =>
  sql`${corpusChunks.search} @@ ${words.map((word) => word.query).join(` ${operator} `)}::tsquery`;

/**
 * The usable chunks that best match a few words or a whole question, best first. As in BM25, a rare
 * word counts for more, and each repeat of a word for less.
 */
export async function searchChunks(corpusId: string, query: string, limit: number): Promise<Chunk[]> {
  const words = await findWords(corpusId, query.slice(0, 4000));
  if (words.length === 0) return [];
  let candidates = 0;
  const rare = words.filter(({ chunks }, place) => {
    candidates += chunks;
    return place === 0 || (chunks < COMMON && candidates <= MOST_CANDIDATES);
  });
  const having = (condition: SQL) =>
    db()
      .select({ id: corpusChunks.id })
      .from(corpusChunks)
      .innerJoin(corpusDocuments, eq(corpusDocuments.id, corpusChunks.documentId))
      .where(and(eq(corpusChunks.corpusId, corpusId), usableChunk, condition))
      .limit(MOST_CANDIDATES);
  const scale = 2 * Math.max(...words.map((word) => word.chunks));
  const scores = words.map(
    ({ query, chunks }) =>
      sql`${Math.log(1 + scale / chunks)}::real * ts_rank(${corpusChunks.search}, ${query}::tsquery, 1)`,
  );
  const found = having(matches(words, "&")).union(having(matches(rare, "|")));
  return selectChunks(inArray(corpusChunks.id, found))
    .orderBy(sql`${sql.join(scores, sql` + `)} desc`, corpusChunks.id)
    .limit(limit);
}
