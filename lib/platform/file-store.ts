import { and, count, eq, lt, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only, storable } from "@/db/rows";
import { fileChunks, files } from "@/db/schema/files";
import { Refusal } from "@/lib/core/errors";
import { figure } from "@/lib/core/text/numbers";

const CHUNK_BYTES = 1 << 20;

export type StoredFile = typeof files.$inferSelect;

export async function createFile(label: { name: string; ownerId: string | null }): Promise<StoredFile> {
  const values = { name: storable(label.name), ownerId: label.ownerId };
  return only(await db().insert(files).values(values).returning());
}

/** How much of a file is stored so far. */
export async function storedPart(id: string): Promise<{ chunks: number; bytes: number }> {
  const bytes = sql`coalesce(sum(length(${fileChunks.data})), 0)`.mapWith(Number);
  return only(
    await db().select({ chunks: count(), bytes }).from(fileChunks).where(eq(fileChunks.fileId, id)),
  );
}

/** Stores a file's content after the part that it has. If that breaks off, whole chunks stay. */
export async function completeFile(
  id: string,
  content: AsyncIterable<Uint8Array>,
  maxBytes: number,
  after = { chunks: 0, bytes: 0 },
): Promise<StoredFile> {
  let size = after.bytes;
  let stored = size;
  let position = after.chunks;
  const held: Uint8Array[] = [];
  async function flush() {
    const data = Buffer.concat(held.splice(0));
    await db().insert(fileChunks).values({ fileId: id, position: position++, data });
    stored = size;
  }
  for await (const piece of content) {
    size += piece.length;
    if (size > maxBytes) throw fileTooLarge(maxBytes);
    held.push(piece);
    if (size - stored >= CHUNK_BYTES) await flush();
  }
  await flush();
  return only(await db().update(files).set({ size }).where(eq(files.id, id)).returning());
}

/** Streams a file into the database, where every worker can read it. Nothing is kept if it fails. */
export async function storeFile(
  label: { name: string; ownerId: string | null },
  content: AsyncIterable<Uint8Array>,
  maxBytes: number,
): Promise<StoredFile> {
  const { id } = await createFile(label);
  return completeFile(id, content, maxBytes).catch(async (error) => {
    await deleteFile(db(), id);
    throw error;
  });
}

export function fileTooLarge(maxBytes: number): Refusal {
  const limit = `${figure(Math.round(maxBytes / 2 ** 20))} MiB`;
  return new Refusal(
    "too_large",
    `The file is over the limit of ${limit}. Compress it, or use the command line.`,
  );
}

export async function* readStoredFile(id: string): AsyncGenerator<Buffer> {
  for (let position = 0; ; position++) {
    const [chunk] = await db()
      .select({ data: fileChunks.data })
      .from(fileChunks)
      .where(and(eq(fileChunks.fileId, id), eq(fileChunks.position, position)));
    if (!chunk) return;
    yield chunk.data;
  }
}

export async function deleteFile(tx: Database, id: string): Promise<void> {
  await tx.delete(files).where(eq(files.id, id));
}

/** Uploads are only a stop on the way to a dataset, and may hold close-hold questions. */
export async function deleteAbandonedFiles(): Promise<void> {
  await db()
    .delete(files)
    .where(and(eq(files.kept, false), lt(files.createdAt, sql`now() - interval '7 days'`)));
}
