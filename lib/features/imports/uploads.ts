import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { and, eq, inArray, isNotNull, isNull } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { files } from "@/db/schema/files";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { readStoredFile, type StoredFile } from "@/lib/platform/file-store";
import { makeScratchFolder } from "@/lib/platform/scratch";
import type { ImportRequest } from "./schemas";

const NAME_BYTES = 255;

interface Upload {
  id: string;
  size: number | null;
  /** Its path inside the folder that was uploaded. */
  place: string;
}

const noSuchUpload = () =>
  new Refusal("not_found", "You have no upload with this id. Each serves one import: upload the file again.");

/** An upload's name may say where it lay in a folder, but can never lead out of one. */
function placeOf({ name }: StoredFile): string {
  const parts = name.split(/[/\\]/).filter((part) => !/^\.{0,2}$/.test(part));
  if (parts.length > 0 && parts.every((part) => Buffer.byteLength(part) <= NAME_BYTES))
    return parts.join("/");
  throw new Refusal("invalid", "An upload's name cannot be a file's name. Rename the file.");
}

/** Only the one who uploaded a file may use it. */
export async function findUploads(actor: Actor, ids: string[]): Promise<Upload[]> {
  const own = actor.kind === "user" ? eq(files.ownerId, actor.id) : isNull(files.ownerId);
  const found = await db()
    .select()
    .from(files)
    .where(and(inArray(files.id, ids), own, isNotNull(files.size)));
  if (found.length < new Set(ids).size) throw noSuchUpload();
  const uploads = found.map((file) => ({ id: file.id, size: file.size, place: placeOf(file) }));
  const clash = uploads.find(({ id, place }) =>
    uploads.some((other) => other.id !== id && `${other.place}/`.startsWith(`${place}/`)),
  );
  if (clash) throw new Refusal("invalid", `Two of the uploads are named ${clash.place}. Rename one.`);
  return uploads.toSorted((a, b) => a.place.localeCompare(b.place));
}

/** Copies uploads to this worker's disk for as long as `use` takes: one as a file, several as a folder. */
export async function withUploadsOnDisk<Result>(
  uploads: Upload[],
  signal: AbortSignal,
  use: (fileOrFolder: string) => Promise<Result>,
): Promise<Result> {
  const scratch = await makeScratchFolder();
  const folder = path.join(scratch, "The upload");
  try {
    for (const { id, size, place } of uploads) {
      const file = path.join(folder, place);
      await fs.promises.mkdir(path.dirname(file), { recursive: true });
      await pipeline(readStoredFile(id), fs.createWriteStream(file), { signal });
      // Another import of the same upload may have finished, and deleted it, during the copy.
      if ((await fs.promises.stat(file)).size !== size) throw noSuchUpload();
    }
    const [first, second] = uploads;
    return await use(first && !second ? path.join(folder, first.place) : folder);
  } finally {
    await fs.promises.rm(scratch, { recursive: true, force: true });
  }
}

export async function deleteUploads(tx: Database, { source }: ImportRequest): Promise<void> {
  if (source.kind === "upload") await tx.delete(files).where(inArray(files.id, source.fileIds));
}
