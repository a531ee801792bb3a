import { eventIterator } from "@orpc/server";
import { and, eq, inArray, isNotNull, or, sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { corpora, corpusChunks, corpusDocuments, corpusSources } from "@/db/schema/corpus";
import { files } from "@/db/schema/files";
import { jobs } from "@/db/schema/jobs";
import { syntheses } from "@/db/schema/synthesis";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { jobProgress } from "@/lib/core/jobs/progress";
import { readSettings } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { followJob } from "@/lib/platform/jobs/follow";
import { cancelJob, startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { allowedUrl } from "./allowed-url";
import { type Corpus, findCorpus } from "./find-corpus";
import { byCorpus, corpusSettings, newCorpus } from "./schemas";

export const create = operation("training:manage")
  .route({ method: "POST", path: "/corpora", summary: "Make an empty corpus", successStatus: 201 })
  .input(newCorpus)
  .output(z.object({ id: z.uuid() }))
  .handler(({ input, context: { actor } }) =>
    db().transaction(async (tx) => {
      const values = { ...input, createdBy: userIdOf(actor) };
      const [corpus] = await tx.insert(corpora).values(values).onConflictDoNothing().returning();
      if (!corpus)
        throw new Refusal("conflict", "A corpus has this name already.", { details: { field: "name" } });
      await recordAudit(tx, actor, { action: "corpus.create", object: corpus });
      return { id: corpus.id };
    }),
  );

/** Applies new settings, and puts back in line each document that they may change. */
async function reconfigure(tx: Database, corpus: Corpus, { profile = corpus.profile, ocr = corpus.ocr }) {
  await tx.update(corpora).set({ profile, ocr }).where(eq(corpora.id, corpus.id));
  if (profile === corpus.profile && ocr === corpus.ocr) return;
  const { emptyPages, ocrPages, status, fileId, corpusId } = corpusDocuments;
  const scanned = sql`cardinality(${emptyPages} || ${ocrPages}) > 0`;
  const affected = and(
    eq(corpusId, corpus.id),
    isNotNull(fileId),
    profile === corpus.profile ? or(scanned, eq(status, "failed")) : undefined,
  );
  await tx.update(corpusDocuments).set({ status: "waiting" }).where(affected);
}

export const read = operation("training:manage")
  .route({
    method: "POST",
    path: "/corpora/{id}/readings",
    summary: "Read the new files and these URLs; after a change of settings, the other files again",
    successStatus: 201,
  })
  .input(
    byCorpus.extend({ ...corpusSettings.shape, urls: z.array(z.string().max(1000)).max(10_000).default([]) }),
  )
  .output(z.object({ jobId: z.uuid(), urls: z.array(z.string()).describe("What the corpus calls each") }))
  .handler(async ({ input: { id, urls: given, ...settings }, context }) => {
    const corpus = await findCorpus(context.actor, id);
    const { documentSites } = await readSettings();
    const urls = [...new Set(given.map((url) => allowedUrl(url, documentSites).href))];
    return db().transaction(async (tx) => {
      await reconfigure(tx, corpus, settings);
      if (urls.length > 0) {
        await tx
          .insert(corpusSources)
          .values(urls.map((path) => ({ corpusId: corpus.id, path, state: "waiting" as const })))
          .onConflictDoUpdate({
            target: [corpusSources.corpusId, corpusSources.path],
            set: { state: "waiting" },
          });
      }
      const { id: jobId } = await startJob(tx, context, "ingest", { corpusId: corpus.id });
      await tx.update(corpora).set({ jobId }).where(eq(corpora.id, corpus.id));
      const details = { ...settings, urls: urls.length };
      await recordAudit(tx, context.actor, { action: "corpus.read", object: corpus, details });
      return { jobId, urls };
    });
  });

async function latestJob(actor: Actor, id: string) {
  const { jobId } = await findCorpus(actor, id);
  if (!jobId) throw new Refusal("not_found", "This corpus has not been read yet.");
  return only(await db().select().from(jobs).where(eq(jobs.id, jobId)));
}

export const watch = operation("training:manage")
  .route({
    method: "GET",
    path: "/corpora/{id}/events",
    summary: "Follow the reading of a corpus, until it ends",
  })
  .input(byCorpus)
  .output(eventIterator(z.object({ progress: jobProgress })))
  .handler(async ({ input, context, signal }) => {
    await latestJob(context.actor, input.id);
    return followJob(() => latestJob(context.actor, input.id), signal);
  });

export const cancel = operation("training:manage")
  .route({
    method: "POST",
    path: "/corpora/{id}/cancel",
    summary: "Stop reading a corpus, keeping what has been read",
  })
  .input(byCorpus)
  .output(z.object({ cancelled: z.boolean() }))
  .handler(async ({ input, context: { actor } }) => {
    const corpus = await findCorpus(actor, input.id);
    return db().transaction(async (tx) => {
      const cancelled = corpus.jobId !== null && (await cancelJob(tx, corpus.jobId));
      if (cancelled) await recordAudit(tx, actor, { action: "corpus.cancel", object: corpus });
      return { cancelled };
    });
  });

export const remove = operation("training:manage")
  .route({ method: "DELETE", path: "/corpora/{id}", summary: "Delete a corpus with its files" })
  .input(byCorpus)
  .output(z.object({ deleted: z.boolean() }))
  .handler(async ({ input, context: { actor } }) => {
    const corpus = await findCorpus(actor, input.id);
    return db().transaction(async (tx) => {
      await tx.select({ id: corpora.id }).from(corpora).where(eq(corpora.id, corpus.id)).for("update");
      // A trial has no name, is listed nowhere, and goes with the corpus.
      if (await tx.$count(syntheses, and(eq(syntheses.corpusId, corpus.id), isNotNull(syntheses.name))))
        throw new Refusal("conflict", "Synthetic pairs cite this corpus. Delete them first.");
      if (corpus.jobId) await cancelJob(tx, corpus.jobId);
      for (const table of [corpusDocuments, corpusSources]) {
        const own = tx.select({ id: table.fileId }).from(table).where(eq(table.corpusId, corpus.id));
        await tx.delete(files).where(inArray(files.id, own));
      }
      await tx.delete(corpora).where(eq(corpora.id, corpus.id));
      await tx.delete(corpusChunks).where(eq(corpusChunks.corpusId, corpus.id));
      await recordAudit(tx, actor, { action: "corpus.delete", object: corpus });
      return { deleted: true };
    });
  });
