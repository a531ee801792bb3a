import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { only, storable } from "@/db/rows";
import { corpusSources } from "@/db/schema/corpus";
import { files } from "@/db/schema/files";
import { userIdOf } from "@/lib/core/access/actor";
import { FILES_PER_OFFER, type OfferedFile, type WantedFile } from "@/lib/core/corpus/send-files";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { completeFile, createFile, deleteFile, readStoredFile, storedPart } from "@/lib/platform/file-store";
import { operation } from "@/lib/platform/operation";
import { upload as uploadedBytes } from "@/lib/platform/transfer";
import { findCorpus, lockCorpus } from "./find-corpus";
import { hashing, registerDocument, registerFailure } from "./register-document";
import { byCorpus, isZip, MAX_FILE_BYTES, MAX_ZIP_BYTES, offeredFile, wantedFile } from "./schemas";

type Source = typeof corpusSources.$inferSelect;

/** A file from another place than the one that has its name gets a number, and replaces nothing. */
function freePath({ path, origin, stamp }: OfferedFile, known: Map<string, Source>): string {
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? path : path.replace(/(?:\.\w+)*$/, (ending) => ` (${copy})${ending}`);
    const holder = known.get(candidate);
    if (!origin || !holder?.origin || holder.origin === origin || holder.stamp === stamp) return candidate;
  }
}

async function expectFile(
  tx: Database,
  corpusId: string,
  file: OfferedFile,
  earlier?: Source,
): Promise<Source> {
  if (earlier?.fileId) await deleteFile(tx, earlier.fileId);
  const values = { ...file, state: "uploading", fileId: null } as const;
  return only(
    await tx
      .insert(corpusSources)
      .values({ corpusId, ...values })
      .onConflictDoUpdate({ target: [corpusSources.corpusId, corpusSources.path], set: values })
      .returning(),
  );
}

export const offer = operation("training:manage")
  .route({
    method: "POST",
    path: "/corpora/{id}/offers",
    summary: "Learn which of some files a corpus lacks",
  })
  .input(byCorpus.extend({ files: z.array(offeredFile).max(FILES_PER_OFFER) }))
  .output(
    z.object({
      wanted: z.array(wantedFile),
      paths: z.array(z.string()).describe("What the corpus calls each"),
    }),
  )
  .handler(async ({ input, context }) => {
    const { id } = await findCorpus(context.actor, input.id);
    const paths: string[] = [];
    const lacking = await db().transaction(async (tx) => {
      await lockCorpus(tx, id);
      const sources = await tx.select().from(corpusSources).where(eq(corpusSources.corpusId, id));
      const known = new Map(sources.map((source) => [source.path, source]));
      const lacking = new Map<number, Source>();
      for (const [index, offered] of input.files.entries()) {
        const file = { ...offered, origin: offered.origin && storable(offered.origin) };
        const path = freePath(file, known);
        const isRepeat = paths.includes(path);
        paths.push(path);
        if (isRepeat) continue;
        const limit = isZip(path) ? MAX_ZIP_BYTES : MAX_FILE_BYTES;
        if (file.size > limit) {
          await registerFailure(
            tx,
            id,
            path,
            `${path} is over the limit of ${limit / 2 ** 30} GiB. Split it.`,
          );
          continue;
        }
        const earlier = known.get(path);
        const same = earlier?.stamp === file.stamp && earlier.size === file.size;
        const source = same ? earlier : await expectFile(tx, id, { ...file, path }, earlier);
        known.set(path, source);
        if (source.state === "uploading") lacking.set(index, source);
      }
      return lacking;
    });
    const wanted: WantedFile[] = [];
    for (const [index, { id: source, fileId }] of lacking)
      wanted.push({ index, source, offset: fileId ? (await storedPart(fileId)).bytes : 0 });
    return { wanted, paths };
  });

const outOfStep = (path: string) =>
  new Refusal(
    "conflict",
    `${path} changed, or was sent from elsewhere too, during its upload. Add it again.`,
  );

export const upload = operation("training:manage")
  .route({
    method: "POST",
    path: "/corpora/{id}/files",
    summary: "Send a file that was wanted, as the raw body",
  })
  .input(byCorpus.extend({ source: z.int32(), offset: z.int().min(0), content: uploadedBytes }))
  .output(z.object({ changed: z.boolean() }))
  .handler(async ({ input, context: { actor } }) => {
    const corpus = await findCorpus(actor, input.id);
    const own = and(eq(corpusSources.corpusId, corpus.id), eq(corpusSources.id, input.source));
    const [source] = await db().select().from(corpusSources).where(own);
    if (!source) throw new Refusal("not_found", "The corpus expects no such file. Offer it first.");
    const { path, size } = source;
    const had = source.fileId ? await storedPart(source.fileId) : { chunks: 0, bytes: 0 };
    if (source.state !== "uploading" || had.bytes !== input.offset) throw outOfStep(path);
    const fileId =
      source.fileId && had.bytes > 0
        ? source.fileId
        : (await createFile({ name: path, ownerId: userIdOf(actor) })).id;
    const unchanged = and(own, sql`${corpusSources.stamp} = ${source.stamp}`);
    await db().update(corpusSources).set({ fileId }).where(unchanged);

    const { pass, digest } = hashing();
    if (had.bytes > 0 && !isZip(path)) for await (const _ of pass(readStoredFile(fileId)));
    async function* expected() {
      let received = had.bytes;
      for await (const piece of pass(input.content.bytes)) {
        received += piece.length;
        if (received > (size ?? 0)) throw outOfStep(path);
        yield piece;
      }
      if (received !== size)
        throw new Refusal("invalid", `The upload of ${path} broke off. Add it again to go on.`);
    }
    await completeFile(fileId, expected(), MAX_ZIP_BYTES, had);

    return db().transaction(async (tx) => {
      const next = isZip(path) ? ({ state: "waiting" } as const) : ({ state: "read", fileId: null } as const);
      const [done] = await tx
        .update(corpusSources)
        .set(next)
        .where(and(unchanged, eq(corpusSources.fileId, fileId)))
        .returning();
      if (!done) throw outOfStep(path);
      await recordAudit(tx, actor, { action: "corpus.upload", object: corpus, details: { path, size } });
      if (!isZip(path))
        return {
          changed: await registerDocument(tx, corpus.id, path, { fileId, size: size ?? 0, hash: digest() }),
        };
      await tx.update(files).set({ kept: true }).where(eq(files.id, fileId));
      return { changed: true };
    });
  });
