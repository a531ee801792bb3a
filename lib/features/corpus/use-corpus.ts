import { sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { column, storable } from "@/db/rows";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { findCorpus } from "./find-corpus";
import { readDocuments } from "./read-documents";
import { byCorpus, searchHit } from "./schemas";
import { searchChunks } from "./search-chunks";

/** Cleaning removes control characters, so no text holds this one. */
const MARK = "\u0001";

async function excerpts(texts: string[], query: string): Promise<string[][]> {
  const options = `StartSel=${MARK}, StopSel=${MARK}, MinWords=30, MaxWords=60`;
  const anyWord = sql`replace(plainto_tsquery('english', ${storable(query).replace(/[-/]/g, " ")})::text, ' & ', ' | ')::tsquery`;
  const rows = await db().execute<{ excerpt: string }>(sql`
    select ts_headline('english', text, ${anyWord}, ${options}) as excerpt
    from unnest(${column("text", texts)}) with ordinality as chunk(text, place) order by place`);
  return rows.map(({ excerpt }) => excerpt.split(MARK));
}

export const search = operation("training:manage")
  .route({
    method: "GET",
    path: "/corpora/{id}/search",
    summary: "Search the text of a corpus's ready documents",
  })
  .input(byCorpus.extend({ query: z.string().max(4000), limit: z.int().min(1).max(100).default(20) }))
  .output(z.array(searchHit))
  .handler(async ({ input: { id, query, limit }, context }) => {
    const chunks = await searchChunks((await findCorpus(context.actor, id)).id, query, limit);
    const shown = await excerpts(
      chunks.map((chunk) => chunk.text),
      query,
    );
    return chunks.map((chunk, at) => ({ ...chunk, excerpt: shown[at] ?? [] }));
  });

export const exportCorpus = operation("training:manage")
  .route({
    method: "GET",
    path: "/corpora/{id}/export",
    summary: "Download the ready documents as JSON Lines",
  })
  .input(byCorpus)
  .output(download)
  .handler(async ({ input, context: { actor } }) => {
    const corpus = await findCorpus(actor, input.id);
    await recordAudit(db(), actor, { action: "corpus.export", object: corpus });
    async function* lines() {
      for await (const { id: _, ...document } of readDocuments({ corpusId: corpus.id }))
        yield `${JSON.stringify(document)}\n`;
    }
    const name = `${corpus.name}.jsonl`;
    return new Download({ name, type: "application/jsonl" }, lines());
  });
