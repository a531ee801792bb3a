import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { messageOf, Refusal } from "@/lib/core/errors";
import { figure } from "@/lib/core/text/numbers";
import { withUnpacked } from "./bytes";
import { LIMITS, mostExpanded } from "./limits";
import { badFile, damaged, tooLarge } from "./refusals";
import type { DataFile, OpenOptions } from "./source";

/** An open zip within the limits. yauzl fails any entry that turns out larger than it declares. */
export interface Archive {
  sizes: Map<string, number>;
  read(name: string): AsyncGenerator<Buffer>;
}

const isLink = (entry: yauzl.Entry): boolean =>
  ((entry.externalFileAttributes >>> 16) & 0o170000) === 0o120000;

async function entriesOf(file: DataFile, zip: yauzl.ZipFile): Promise<yauzl.Entry[]> {
  if (zip.entryCount > LIMITS.files) {
    const most = figure(LIMITS.files);
    throw new Refusal(
      "too_large",
      `${file.name} holds over ${most} files. Zip only the dataset's own folder.`,
    );
  }
  const entries: yauzl.Entry[] = [];
  await new Promise((resolve, reject) => {
    zip
      .on("entry", (entry) => {
        entries.push(entry);
        zip.readEntry();
      })
      .on("end", resolve)
      .on("error", reject)
      .readEntry();
  });
  if (entries.some(isLink)) throw badFile(file, "holds a link. Zip the files themselves.");
  if (entries.some((entry) => entry.isEncrypted()))
    throw badFile(file, "has a password. Zip it without one.");
  const limit = mostExpanded(zip.fileSize);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > limit) {
    throw tooLarge(`Unpacked, ${file.name}`, limit, "Unpack it yourself and import that.");
  }
  return entries.filter((entry) => !entry.fileName.endsWith("/"));
}

/** Runs `use` on the open archive. A failure that is not a refusal is put down to a damaged `format`. */
export function withArchive<T>(
  packed: DataFile,
  format: string,
  use: (archive: Archive) => AsyncIterable<T>,
): AsyncGenerator<T> {
  return withUnpacked(packed, async function* (file) {
    let zip: yauzl.ZipFile | undefined;
    try {
      zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file.path, {
        autoClose: false,
        // Otherwise it goes on reading a refused archive, and an error there would end the process.
        lazyEntries: true,
      });
      const entries = new Map((await entriesOf(file, zip)).map((entry) => [entry.fileName, entry]));
      const open = promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip));
      yield* use({
        sizes: new Map([...entries].map(([name, entry]) => [name, entry.uncompressedSize])),
        async *read(name) {
          const entry = entries.get(name);
          if (!entry) return;
          let checksum = 0;
          for await (const bytes of await open(entry)) {
            file.signal?.throwIfAborted();
            checksum = crc32(bytes, checksum);
            yield bytes;
          }
          if (checksum !== entry.crc32) throw new Error("An entry does not match its checksum");
        },
      });
    } catch (error) {
      if (/^(?:invalid relative|absolute) path/.test(messageOf(error))) {
        throw badFile(file, "holds a name that leads outside the archive. Zip the folder again.", error);
      }
      // A full disk is no fault of the file's.
      throw (error as NodeJS.ErrnoException).code === "ENOSPC" ? error : damaged(file, format, error);
    } finally {
      zip?.close();
    }
  });
}

/** As `withArchive`, for one result. */
export async function fromArchive<T>(
  file: DataFile,
  format: string,
  use: (archive: Archive) => T | Promise<T>,
): Promise<T> {
  const results = withArchive(file, format, async function* (archive) {
    yield await use(archive);
  });
  const { value } = await results.next();
  await results.return(undefined);
  return value;
}

export function partNames(file: DataFile): Promise<string[]> {
  return fromArchive(file, "a zip, Excel or Word file", (archive) => [...archive.sizes.keys()]);
}

export function extractZip(
  file: DataFile,
  folder: string,
  onProgress: OpenOptions["onProgress"],
): Promise<void> {
  return fromArchive(file, "a zip", async ({ sizes, read }) => {
    const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    let done = 0;
    for (const [name, size] of sizes) {
      const path = join(folder, name);
      await mkdir(dirname(path), { recursive: true });
      await pipeline(read(name), createWriteStream(path, { flags: "wx" }));
      done += size;
      onProgress?.({ stage: "Unpacking", done, total });
    }
  });
}
