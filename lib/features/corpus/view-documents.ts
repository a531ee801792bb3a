import { and, eq, ilike, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { z } from "zod";
import { db } from "@/db/client";
import { ordered } from "@/db/listing";
import { containing } from "@/db/rows";
import { corpusDocuments } from "@/db/schema/corpus";
import type { Actor } from "@/lib/core/access/actor";
import { estimateTokens, REMOVAL_REASONS } from "@/lib/core/corpus/document";
import { Refusal } from "@/lib/core/errors";
import { listQuery } from "@/lib/core/listing";
import { recordAudit } from "@/lib/platform/audit";
import { readStoredFile } from "@/lib/platform/file-store";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { findCorpus } from "./find-corpus";
import { chunksById } from "./read-chunks";
import { readBlocks } from "./read-documents";
import { reservedDocuments } from "./reserved";
import {
  BLOCKS_PER_VIEW,
  byCorpus,
  DOCUMENT_FILTERS,
  DOCUMENT_SORTS,
  documentSummary,
  documentView,
} from "./schemas";

const byDocument = byCorpus.extend({ document: z.int32() });

async function selectDocuments(
  where: SQL | undefined,
  { sort, limit, offset } = { sort: "file", limit: 1, offset: 0 },
) {
  const { file, type, number, title, date, pages, tokens, status } = corpusDocuments;
  const document = sql`lower(concat_ws(' ', ${type}, ${number}, ${title}))`;
  const other = alias(corpusDocuments, "other");
  const rows = await db()
    .select({ document: corpusDocuments, otherFile: other.file })
    .from(corpusDocuments)
    .leftJoin(other, eq(other.id, corpusDocuments.givesWayTo))
    .where(where)
    .orderBy(sql`${ordered(sort, { file, document, date, pages, tokens, status })} nulls last`, file)
    .limit(limit)
    .offset(offset);
  const reserved = rows[0] && (await reservedDocuments(rows[0].document.corpusId));
  return rows.map(({ document, otherFile }) => {
    const { status, failure, marking } = document;
    const relation = otherFile && `${status === "duplicate" ? "Duplicate of" : "Superseded by"} ${otherFile}`;
    const reason = failure ?? relation ?? (marking && `Marked ${marking}`);
    return { ...document, reason, reserved: reserved?.has(document.id) ?? false };
  });
}

async function findDocument(actor: Actor, input: z.infer<typeof byDocument>) {
  const corpus = await findCorpus(actor, input.id);
  const [document] = await selectDocuments(
    and(eq(corpusDocuments.corpusId, corpus.id), eq(corpusDocuments.id, input.document)),
  );
  if (!document) throw new Refusal("not_found", "The corpus has no such document.");
  return document;
}

export const documents = operation("training:manage")
  .route({ method: "GET", path: "/corpora/{id}/documents", summary: "List a corpus's documents" })
  .input(
    byCorpus.extend({
      show: z.enum(DOCUMENT_FILTERS).optional(),
      named: z.string().max(200).optional().describe("Part of a file's name, a number or a title"),
      sort: listQuery(["file", ...DOCUMENT_SORTS]).shape.sort,
      offset: z.int32().min(0).default(0),
      limit: z.int().min(1).max(5000).default(100),
    }),
  )
  .output(z.object({ documents: z.array(documentSummary), total: z.int() }))
  .handler(async ({ input: { id, show, named, ...page }, context }) => {
    const { corpusId, status, emptyPages, file, type, number, title } = corpusDocuments;
    const names = sql`concat_ws(' ', ${file}, ${type}, ${number}, ${title})`;
    const where = and(
      eq(corpusId, (await findCorpus(context.actor, id)).id),
      show === "empty-pages" ? sql`cardinality(${emptyPages}) > 0` : show && eq(status, show),
      named ? ilike(names, containing(named.trim().replaceAll("–", "-"))) : undefined,
    );
    return {
      documents: await selectDocuments(where, page),
      total: await db().$count(corpusDocuments, where),
    };
  });

export const document = operation("training:manage")
  .route({
    method: "GET",
    path: "/corpora/{id}/documents/{document}",
    summary: "Read part of a document, with what was removed and why",
  })
  .input(
    byDocument.extend({
      from: z.int().min(0).default(0).describe("The first block"),
      chunk: z.int32().optional().describe("Begin at this chunk instead"),
      only: z.enum(["kept", ...REMOVAL_REASONS]).optional(),
    }),
  )
  .output(documentView)
  .handler(async ({ input, context }) => {
    const found = await findDocument(context.actor, input);
    const all = await readBlocks(found.id);
    const blocks = all.filter((block) => !input.only || (block.removed ?? "kept") === input.only);
    const [chunk] = input.chunk ? await chunksById([input.chunk]) : [];
    const opening = chunk?.text.split("\n", 1)[0] ?? "";
    const cited = blocks.findIndex(
      ({ text, page, turns, removed }) =>
        chunk && !removed && (turns?.at(-1)?.[1] ?? page) >= (chunk.firstPage ?? 1) && text.includes(opening),
    );
    const from = cited < 0 ? input.from : cited;
    const removals = REMOVAL_REASONS.map((reason) => {
      const removed = all.filter((block) => block.removed === reason).map((block) => block.text);
      return { reason, tokens: estimateTokens(removed.join("\n\n")) };
    }).filter(({ tokens }) => tokens > 0);
    return {
      ...found,
      blocks: blocks.slice(from, from + BLOCKS_PER_VIEW),
      removals,
      from,
      total: blocks.length,
    };
  });

export const original = operation("training:manage")
  .route({
    method: "GET",
    path: "/corpora/{id}/documents/{document}/file",
    summary: "Download a document's original",
  })
  .input(byDocument)
  .output(download)
  .handler(async ({ input, context: { actor } }) => {
    const { id, file, fileId } = await findDocument(actor, input);
    if (!fileId) throw new Refusal("not_found", "This file was never stored. Add it again.");
    await recordAudit(db(), actor, { action: "corpus.download", object: { id, name: file } });
    const name = file.split("/").at(-1) || "document";
    return new Download({ name, type: "application/octet-stream" }, readStoredFile(fileId));
  });
