import { and, eq, lt, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only, storable } from "@/db/rows";
import { fileChunks, files } from "@/db/schema/files";
import { Refusal } from "@/lib/core/errors";

const CHUNK_BYTES = 1 << 20;

export type StoredFile = typeof files.$inferSelect;

/** Streams a file into the database, where every worker can read it. Nothing is kept if it fails. */
export async function storeFile(
  label: { name: string; ownerId: string | null },
  content: AsyncIterable<Uint8Array>,
  maxBytes: number,
): Promise<StoredFile> {
  const values = { name: storable(label.name), ownerId: label.ownerId };
  const file = only(await db().insert(files).values(values).returning());
  let size = 0;
  let stored = 0;
  let position = 0;
  const held: Uint8Array[] = [];
  async function flush() {
    const data = Buffer.concat(held.splice(0));
    await db().insert(fileChunks).values({ fileId: file.id, position: position++, data });
    stored = size;
  }
  try {
    for await (const piece of content) {
      size += piece.length;
      if (size > maxBytes) throw fileTooLarge(maxBytes);
      held.push(piece);
      if (size - stored >= CHUNK_BYTES) await flush();
    }
    await flush();
    return only(await db().update(files).set({ size }).where(eq(files.id, file.id)).returning());
  } catch (error) {
    await deleteFile(db(), file.id);
    throw error;
  }
}

export function fileTooLarge(maxBytes: number): Refusal {
  const limit = `${Math.round(maxBytes / 2 ** 20).toLocaleString("en-US")} MiB`;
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
