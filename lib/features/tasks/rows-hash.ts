import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { parsedFiles } from "@/db/schema/tasks";
import type { DatasetSource, OpenedSplit } from "@/lib/adapters/dataset-files";
import { sha256 } from "@/lib/core/text/sha256";
import { hashOf } from "@/lib/features/datasets";
import { programBuild } from "@/lib/platform/program";

/** Of all that decides the rows: the reading code, and each file's split, name and bytes. */
async function fingerprintOf({ kind }: DatasetSource, splits: OpenedSplit[], signal?: AbortSignal) {
  const facts: unknown[] = [programBuild(), kind];
  for (const split of splits) {
    facts.push(split.name);
    for (const file of split.files) {
      const bytes = createHash("sha256");
      // Streaming a hundred small files costs ten times their hashing.
      const small = fs.statSync(file.path).size < 2 ** 20;
      const chunks = small
        ? [fs.readFileSync(file.path)]
        : fs.createReadStream(file.path, { signal, highWaterMark: 2 ** 20 });
      for await (const chunk of chunks) bytes.update(chunk);
      facts.push([file.name, path.basename(file.path), bytes.digest("hex")]);
    }
  }
  return sha256(JSON.stringify(facts));
}

/** The hash of the splits' rows. Files are parsed for it only if their bytes are new. */
export async function rowsHash(source: DatasetSource, splits: OpenedSplit[], signal?: AbortSignal) {
  // A file that cannot be read is left to its reader, which says why.
  const read = () => fingerprintOf(source, splits, signal).catch(() => undefined);
  const fingerprint = await read();
  if (!fingerprint) return hashOf(splits, signal);
  const [known] = await db().select().from(parsedFiles).where(eq(parsedFiles.fingerprint, fingerprint));
  if (known) return known.rowsHash;
  const hash = await hashOf(splits, signal);
  // A file may have been written to while it was parsed.
  if ((await read()) === fingerprint) {
    await db().insert(parsedFiles).values({ fingerprint, rowsHash: hash }).onConflictDoNothing();
  }
  return hash;
}
