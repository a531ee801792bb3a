import { createHash } from "node:crypto";
import { and, eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { storable } from "@/db/rows";
import { corpusDocuments } from "@/db/schema/corpus";
import { files } from "@/db/schema/files";
import { deleteFile } from "@/lib/platform/file-store";

export interface Original {
  fileId: string;
  size: number;
  hash: string;
}

const atPath = (corpusId: string, file: string) =>
  and(eq(corpusDocuments.corpusId, corpusId), eq(corpusDocuments.file, file));

/** Hashes bytes as they pass on their way to the store. */
export function hashing() {
  const hash = createHash("sha256");
  return {
    async *pass(content: AsyncIterable<Uint8Array>) {
      for await (const piece of content) {
        hash.update(piece);
        yield piece;
      }
    },
    digest: () => hash.digest("hex"),
  };
}

/** Makes a stored file the document at this path, to be read. False if the document had this content already. */
export async function registerDocument(tx: Database, corpusId: string, path: string, original: Original) {
  const file = storable(path);
  const [earlier] = await tx.select().from(corpusDocuments).where(atPath(corpusId, file)).for("update");
  if (earlier?.hash === original.hash) {
    await deleteFile(tx, original.fileId);
    return false;
  }
  // What was decided about the old content does not release the new.
  const decision = earlier?.decision === "exclude" ? earlier.decision : null;
  const fresh = { ...original, status: "waiting", decision, failure: null } as const;
  await tx
    .insert(corpusDocuments)
    .values({ corpusId, file, title: file, ...fresh })
    .onConflictDoUpdate({ target: [corpusDocuments.corpusId, corpusDocuments.file], set: fresh });
  await tx.update(files).set({ kept: true }).where(eq(files.id, original.fileId));
  if (earlier?.fileId) await deleteFile(tx, earlier.fileId);
  return true;
}

/** Lists a file that could not even be stored. A copy from an earlier time stays as it is. */
export async function registerFailure(tx: Database, corpusId: string, path: string, reason: string) {
  const [file, failure] = [storable(path), storable(reason)];
  await tx
    .insert(corpusDocuments)
    .values({ corpusId, file, title: file, hash: "", status: "failed", failure })
    .onConflictDoUpdate({
      target: [corpusDocuments.corpusId, corpusDocuments.file],
      set: { failure },
      setWhere: eq(corpusDocuments.hash, ""),
    });
}

/** Takes back such a failure, once a zip of that name has been unpacked. */
export async function forgetFailure(tx: Database, corpusId: string, path: string) {
  await tx.delete(corpusDocuments).where(and(atPath(corpusId, path), eq(corpusDocuments.hash, "")));
}
