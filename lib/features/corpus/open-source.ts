import { and, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { corpusSources } from "@/db/schema/corpus";
import { CLUTTER, fromArchive } from "@/lib/adapters/dataset-files/parts";
import { Refusal } from "@/lib/core/errors";
import { readSettings } from "@/lib/features/settings";
import { deleteFile, storeFile } from "@/lib/platform/file-store";
import { send } from "@/lib/platform/outbound";
import { allowedUrl } from "./allowed-url";
import { onDisk } from "./on-disk";
import { forgetFailure, hashing, registerDocument, registerFailure } from "./register-document";
import { isZip, MAX_FILE_BYTES } from "./schemas";

type Source = typeof corpusSources.$inferSelect;

const DOWNLOAD_MS = 30 * 60_000;

/** Stores one document. A fault of its own is listed as its failure, and the rest go on. */
async function take(corpusId: string, path: string, content: AsyncIterable<Uint8Array>) {
  const { pass, digest } = hashing();
  try {
    const { id: fileId, size } = await storeFile(
      { name: path, ownerId: null },
      pass(content),
      MAX_FILE_BYTES,
    );
    await db().transaction((tx) =>
      registerDocument(tx, corpusId, path, { fileId, size: size ?? 0, hash: digest() }),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await registerFailure(db(), corpusId, path, `${path}: ${error.message}`);
  }
}

/** Tells a failure of the content from one of the database that it is going into. */
async function* blamed(content: AsyncIterable<Uint8Array>, problem: string, signal: AbortSignal) {
  try {
    yield* content;
  } catch (cause) {
    signal.throwIfAborted();
    throw cause instanceof Refusal ? cause : new Refusal("invalid", problem, { cause });
  }
}

async function* download(address: string, stop: AbortSignal): AsyncGenerator<Uint8Array> {
  // The list may have changed since the address was given. A redirect to another site is refused.
  const url = allowedUrl(address, (await readSettings()).documentSites);
  const signal = AbortSignal.any([stop, AbortSignal.timeout(DOWNLOAD_MS)]);
  const { status, body } = await send({ url, sensitivity: "public", signal });
  if (status === 200) return yield* body;
  await body.dump();
  throw new Refusal("unavailable", `The site answered ${status}. Check the address.`);
}

function unpack({ corpusId, path: name }: Source, fileId: string, signal: AbortSignal): Promise<void> {
  return onDisk(fileId, signal, (path) =>
    fromArchive({ path, name, signal }, "a zip", async ({ sizes, read }) => {
      await forgetFailure(db(), corpusId, name);
      for (const member of sizes.keys()) {
        if (member.split("/").some((part) => CLUTTER.test(part))) continue;
        const place = `${name}/${member}`.slice(0, 1000);
        if (isZip(member))
          await registerFailure(db(), corpusId, place, `${place} is a zip in a zip. Add it by itself.`);
        else await take(corpusId, place, blamed(read(member), "It is damaged. Zip it again.", signal));
      }
    }),
  );
}

/** Turns a URL or a zip into documents that wait to be read. */
export async function openSource(source: Source, signal: AbortSignal): Promise<void> {
  const { id, corpusId, path, fileId } = source;
  let { stamp } = source;
  if (!fileId) await take(corpusId, path, blamed(download(path, signal), "The download broke off.", signal));
  else {
    await unpack(source, fileId, signal).catch(async (error) => {
      if (!(error instanceof Refusal)) throw error;
      await registerFailure(db(), corpusId, path, error.message);
      // Without its stamp, the zip is tried again when it is next added.
      stamp = null;
    });
  }
  await db().transaction(async (tx) => {
    const same = and(
      eq(corpusSources.id, id),
      sql`${corpusSources.stamp} is not distinct from ${source.stamp}`,
    );
    await tx.update(corpusSources).set({ state: "read", fileId: null, stamp }).where(same);
    if (fileId) await deleteFile(tx, fileId);
  });
}
