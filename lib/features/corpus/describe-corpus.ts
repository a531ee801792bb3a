import { and, count, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { corpora, corpusDocuments, corpusSources } from "@/db/schema/corpus";
import { jobs } from "@/db/schema/jobs";
import { groupBy } from "@/lib/core/collections";
import { type DocumentStatus, STATUSES } from "@/lib/core/corpus/document";
import { TYPES } from "@/lib/core/corpus/preset";
import { isLive } from "@/lib/core/jobs/progress";
import { readSettings } from "@/lib/features/settings";
import { operation } from "@/lib/platform/operation";
import { type Corpus, findCorpus } from "./find-corpus";
import { OTHER_TYPE } from "./read-chunks";
import { byCorpus, corpusDetails, corpusSummary } from "./schemas";

/** Totals for each corpus, status and type. */
function tally(id?: string) {
  const { corpusId, status, type, tokens, removedTokens, pages, emptyPages } = corpusDocuments;
  const sum = (value: unknown) => sql`coalesce(sum(${value}), 0)`.mapWith(Number);
  const sums = { tokens: sum(tokens), removedTokens: sum(removedTokens), pages: sum(pages) };
  return db()
    .select({
      corpusId,
      status,
      type,
      documents: count(),
      emptyPages: sum(sql`cardinality(${emptyPages})`),
      ...sums,
    })
    .from(corpusDocuments)
    .where(id ? eq(corpusId, id) : undefined)
    .groupBy(corpusId, status, type);
}

type Tally = Awaited<ReturnType<typeof tally>>;

const total = (rows: Tally, key: "documents" | "tokens" | "removedTokens" | "pages" | "emptyPages") =>
  rows.reduce((sum, row) => sum + row[key], 0);

const having = (rows: Tally, status: DocumentStatus) => rows.filter((row) => row.status === status);

function summarize(corpus: Corpus, rows: Tally) {
  const counts = STATUSES.map((status) => [status, total(having(rows, status), "documents")]);
  return {
    ...corpus,
    createdAt: corpus.createdAt.toISOString(),
    documents: Object.fromEntries(counts) as Record<DocumentStatus, number>,
    tokens: total(having(rows, "ready"), "tokens"),
  };
}

export const list = operation("training:manage")
  .route({ method: "GET", path: "/corpora", summary: "List the corpora" })
  .output(z.array(corpusSummary))
  .handler(async () => {
    const rows = groupBy(await tally(), (row) => row.corpusId);
    const all = await db().select().from(corpora).orderBy(corpora.name);
    return all.map((corpus) => summarize(corpus, rows.get(corpus.id) ?? []));
  });

export const get = operation("training:manage")
  .route({
    method: "GET",
    path: "/corpora/{id}",
    summary: "Read a corpus's breakdown by type of publication",
  })
  .input(byCorpus)
  .output(corpusDetails)
  .handler(async ({ input, context }) => {
    const corpus = await findCorpus(context.actor, input.id);
    const sources = (state: "uploading" | "waiting") =>
      db().$count(corpusSources, and(eq(corpusSources.corpusId, corpus.id), eq(corpusSources.state, state)));
    // The job is read first: if it has ended by then, the counts are final.
    const [job] = corpus.jobId ? await db().select().from(jobs).where(eq(jobs.id, corpus.jobId)) : [];
    const rows = await tally(corpus.id);
    const summary = summarize(corpus, rows);
    const ready = having(rows, "ready");
    const types = ready.map(({ type, documents, tokens }) => ({
      type: type ?? OTHER_TYPE,
      description: TYPES[type ?? ""]?.[0] ?? "Other documents",
      documents,
      tokens,
      share: tokens / (summary.tokens || 1),
    }));
    return {
      ...summary,
      types: types.sort((a, b) => b.tokens - a.tokens),
      pages: total(rows, "pages"),
      emptyPages: total(rows, "emptyPages"),
      removedTokens: total(ready, "removedTokens"),
      interrupted: await sources("uploading"),
      unread: summary.documents.waiting + (await sources("waiting")),
      reading: job !== undefined && isLive(job.status),
      failure: job?.status === "failed" ? job.message : null,
      allowedSites: (await readSettings()).documentSites,
    };
  });
