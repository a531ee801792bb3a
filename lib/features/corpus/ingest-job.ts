import { and, desc, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { corpora, corpusDocuments, corpusSources } from "@/db/schema/corpus";
import { READERS, readInThread } from "@/lib/adapters/documents";
import { inLanes } from "@/lib/core/corpus/lanes";
import { Refusal } from "@/lib/core/errors";
import type { JobKind, StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { type Locks, withLockSession } from "@/lib/platform/locks";
import { reportDefect } from "@/lib/platform/log";
import type { Corpus } from "./find-corpus";
import { onDisk } from "./on-disk";
import { openSource } from "./open-source";
import { settleCorpus } from "./settle";
import { storeDocument } from "./store-document";

type Document = typeof corpusDocuments.$inferSelect;

/** After this long a step takes on no further file, so that other jobs get a turn. */
const STEP_MS = 30_000;
const DOWNLOADS = 4;
/** With fewer files for each worker, handing out the parts takes longer than it saves. */
const SMALLEST_PART = 8;

async function ingest({ id, profile, ocr }: Corpus, document: Document, signal: AbortSignal): Promise<void> {
  const name = document.file;
  const read = await onDisk(document.fileId ?? "", signal, (path) =>
    readInThread({ path, name, profile, ocr }, signal).catch((error) => {
      signal.throwIfAborted();
      // A missing package is no fault of this file's.
      if (error instanceof Refusal && error.code === "unavailable") throw error;
      const reason =
        error instanceof Refusal
          ? error.message
          : `${name} could not be read. ${reportDefect("ingest", error)}`;
      return { failure: storable(reason) };
    }),
  );
  await db().transaction(async (tx) => {
    const [now] = await tx
      .select()
      .from(corpusDocuments)
      .where(eq(corpusDocuments.id, document.id))
      .for("update");
    const [corpus] = await tx.select().from(corpora).where(eq(corpora.id, id));
    // If the file or the settings have changed meanwhile, it goes on waiting.
    if (now?.hash === document.hash && corpus?.profile === profile && corpus.ocr === ocr)
      await storeDocument(tx, now, read);
  });
}

/** A command's PostgreSQL stops before it would do so itself, and without them searches scan every chunk. */
async function refreshStatistics(): Promise<void> {
  const [stale] = await db().execute(sql`
    select 1 from pg_stat_user_tables
    where relid = 'corpus_chunks'::regclass and n_mod_since_analyze > 5000 + n_live_tup / 10`);
  if (stale) await db().execute(sql`analyze corpus_chunks, corpus_documents`);
}

/** Every part goes through the same list, and reads the documents that no other has taken. */
async function unlessTaken(locks: Locks, { id }: Document, read: () => Promise<void>): Promise<void> {
  if (!(await locks.tryTake(`document ${id}`))) return;
  const waiting = and(eq(corpusDocuments.id, id), eq(corpusDocuments.status, "waiting"));
  if ((await db().$count(corpusDocuments, waiting)) > 0) await read();
  await locks.release(`document ${id}`);
}

async function step(corpusId: string, locks: Locks, context: StepContext): Promise<StepOutcome> {
  const { signal, report, job, part } = context;
  await locks.take(`corpus ${corpusId}`, { shared: part !== undefined, signal });
  const [corpus] = await db().select().from(corpora).where(eq(corpora.id, corpusId));
  if (!corpus) return "finished";
  const sources = await db()
    .select()
    .from(corpusSources)
    .where(and(eq(corpusSources.corpusId, corpusId), eq(corpusSources.state, "waiting")))
    .orderBy(corpusSources.id);
  // The largest go first, so that the cores finish together.
  const documents = await db()
    .select()
    .from(corpusDocuments)
    .where(and(eq(corpusDocuments.corpusId, corpusId), eq(corpusDocuments.status, "waiting")))
    .orderBy(desc(corpusDocuments.size));

  const until = Date.now() + STEP_MS;
  function counted<Item>(stage: string, items: Item[], lanes: number, work: (item: Item) => Promise<void>) {
    const total = Math.max(items.length, job.stage === stage ? (job.total ?? 0) : 0);
    let done = total - items.length;
    report({ stage, unit: "files", done, total });
    const each = async (item: Item) => {
      await work(item);
      report({ stage, unit: "files", done: ++done, total });
    };
    return inLanes(items, lanes, each, () => signal.aborted || Date.now() > until);
  }

  if (sources.length > 0 && !part) {
    await counted("Fetching and unpacking", sources, DOWNLOADS, (source) => openSource(source, signal));
    return "more";
  }
  const parts = Math.min(await context.countWorkers(), Math.floor(documents.length / SMALLEST_PART));
  if (parts > 1) return { parts };
  const read = (document: Document) =>
    part
      ? unlessTaken(locks, document, () => ingest(corpus, document, signal))
      : ingest(corpus, document, signal);
  try {
    // Twice as many lanes as threads, so that none idles while a result is stored.
    await counted("Reading", documents, 2 * READERS, read);
  } finally {
    await db().transaction((tx) => settleCorpus(tx, corpusId));
  }
  if (part) return signal.aborted || Date.now() > until ? "more" : "finished";
  if (documents.length > 0) return "more";
  await refreshStatistics();
  return "finished";
}

export const ingestJob: JobKind = {
  async plan({ job }) {
    const { corpusId } = job.input as { corpusId: string };
    return { batches: [{ key: corpusId, resource: `corpus ${corpusId}` }], stage: { stage: "Starting" } };
  },
  step: (corpusId, context) => withLockSession((locks) => step(corpusId, locks, context)),
};
