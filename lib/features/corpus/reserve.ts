import { inArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { insertAll } from "@/db/rows";
import { corpora, reservations } from "@/db/schema/corpus";
import { Refusal } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/text/sha256";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { findCorpus } from "./find-corpus";
import { readReserving } from "./reserved";
import { byCorpus, citation, reservableCorpus, reservableDocument } from "./schemas";

type Document = Awaited<ReturnType<typeof readReserving>>[number];

const documentIds = z.array(z.int32()).min(1, "Tick at least one document.").max(10_000);
const changed = z.object({ changed: z.int() });
const readyIn = (documents: Document[]) => documents.filter(({ status }) => status === "ready");

function pick(documents: Document[], ids: number[]): Document[] {
  const wanted = new Set(ids);
  const found = documents.filter(({ documentId }) => wanted.has(documentId));
  if (found.length === wanted.size) return found;
  throw new Refusal("not_found", "The corpus has no such document.", { details: { field: "documents" } });
}

/** Those that bring the reserved up to a share. The draw follows from the files, and so is the same anywhere. */
function draw(ready: Document[], percent: number): Document[] {
  const free = ready.filter(({ reserved }) => !reserved);
  const lacking = Math.ceil((ready.length * percent) / 100) - (ready.length - free.length);
  return free
    .map((document) => ({
      document,
      lot: sha256(`1234 ${document.hash}`),
    }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .slice(0, Math.max(0, lacking))
    .map(({ document }) => document);
}

export const reservable = operation("documents:reserve")
  .route({
    method: "GET",
    path: "/reservations",
    summary: "List the corpora, with how much of each is reserved",
  })
  .output(z.array(reservableCorpus))
  .handler(async () => {
    const all = await db().select({ id: corpora.id, name: corpora.name }).from(corpora).orderBy(corpora.name);
    return Promise.all(
      all.map(async (corpus) => {
        const ready = readyIn(await readReserving(corpus.id));
        return { ...corpus, ready: ready.length, reserved: ready.filter(({ reserved }) => reserved).length };
      }),
    );
  });

export const reserved = operation("documents:reserve")
  .route({
    method: "GET",
    path: "/corpora/{id}/reservations",
    summary: "List a corpus's ready documents, those reserved for evaluation first",
  })
  .input(
    byCorpus.extend({
      named: z.string().max(200).default("").describe("Part of a file's name, a number or a title"),
      offset: z.int32().min(0).default(0),
      limit: z.int().min(1).max(100_000).default(100),
    }),
  )
  .output(z.object({ corpus: reservableCorpus, documents: z.array(reservableDocument), total: z.int() }))
  .handler(async ({ input: { id, named, offset, limit }, context }) => {
    const corpus = await findCorpus(context.actor, id);
    const ready = readyIn(await readReserving(corpus.id));
    const wanted = named.trim().replaceAll("–", "-").toLowerCase();
    const found = ready
      .map((document) => ({ ...document, id: document.documentId, citation: citation(document) }))
      .filter((document) => `${document.file} ${document.citation}`.toLowerCase().includes(wanted))
      .sort((a, b) => Number(b.reserved) - Number(a.reserved));
    return {
      corpus: { ...corpus, ready: ready.length, reserved: ready.filter((one) => one.reserved).length },
      documents: found.slice(offset, offset + limit),
      total: found.length,
    };
  });

export const reserve = operation("documents:reserve")
  .route({
    method: "POST",
    path: "/corpora/{id}/reservations",
    summary: "Reserve documents for evaluation, which keeps them out of training sets",
  })
  .input(
    byCorpus.extend({
      documents: documentIds.optional(),
      percent: z
        .number()
        .min(0.1)
        .max(100)
        .default(10)
        .describe("Without `documents`: draw up to this share"),
    }),
  )
  .output(changed)
  .handler(async ({ input, context: { actor } }) => {
    const corpus = await findCorpus(actor, input.id);
    return db().transaction(async (tx) => {
      const all = await readReserving(corpus.id, tx);
      const chosen = input.documents ? pick(all, input.documents) : draw(readyIn(all), input.percent);
      const added = chosen.filter((document) => !document.reserved);
      await insertAll(tx, reservations, added);
      const details = { documents: added.map(({ file }) => file) };
      await recordAudit(tx, actor, { action: "corpus.reserve", object: corpus, details });
      return { changed: added.length };
    });
  });

/** A trainer may give a document up, but only an evaluator gives it back. */
export const unreserve = operation("tasks:manage")
  .route({
    method: "POST",
    path: "/corpora/{id}/reservations/end",
    summary: "Let training sets use reserved documents again, in every corpus",
  })
  .input(byCorpus.extend({ documents: documentIds }))
  .output(changed)
  .handler(async ({ input, context: { actor } }) => {
    const corpus = await findCorpus(actor, input.id);
    return db().transaction(async (tx) => {
      const freed = pick(await readReserving(corpus.id, tx), input.documents).filter((one) => one.reserved);
      await tx.delete(reservations).where(
        inArray(
          reservations.id,
          freed.flatMap(({ covering }) => covering),
        ),
      );
      const details = { documents: freed.map(({ file }) => file) };
      await recordAudit(tx, actor, { action: "corpus.unreserve", object: corpus, details });
      return { changed: freed.length };
    });
  });
