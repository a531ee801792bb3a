import { closeSync, createWriteStream, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { mostExpanded } from "./limits";
import { damaged, tooLarge, unreachable } from "./refusals";
import { Scratch } from "./scratch";
import type { DataFile } from "./source";

const CHUNK = 64 * 1024;

/** Reads are synchronous: for blocks this small, a trip through the thread pool costs more than the read. */
export class OpenFile {
  readonly #descriptor: number;
  readonly size: number;

  constructor(file: DataFile) {
    try {
      this.#descriptor = openSync(file.path, "r");
    } catch (error) {
      throw unreachable(file.name, error);
    }
    this.size = fstatSync(this.#descriptor).size;
  }

  /** The bytes at `position`, in memory of their own; fewer than `length` at the end of the file. */
  read(position: number, length: number): Buffer<ArrayBuffer> {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, this.size - position)));
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, bytes.length, position));
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** Lets timers and cancellation run between two blocks of a long read. */
export async function pause(file: DataFile, bytesRead: number): Promise<void> {
  file.onRead?.(bytesRead);
  await nextTurn();
  file.signal?.throwIfAborted();
}

/** The size of the file if it is gzipped. */
function gzippedSize(file: DataFile): number | undefined {
  const opened = new OpenFile(file);
  try {
    return opened.read(0, 2).toString("hex") === "1f8b" ? opened.size : undefined;
  } finally {
    opened.close();
  }
}

async function* storedBytes(file: DataFile): AsyncGenerator<Buffer> {
  const opened = new OpenFile(file);
  try {
    for (let position = 0; position < opened.size; position += CHUNK) {
      await pause(file, position);
      yield opened.read(position, CHUNK);
    }
  } finally {
    opened.close();
  }
}

async function* gunzipped(file: DataFile, limit: number): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: CHUNK });
  // Any failure also ends the loop below, which reports it.
  pipeline(storedBytes(file), gunzip).catch(() => {});
  let total = 0;
  try {
    for await (const chunk of gunzip as AsyncIterable<Buffer>) {
      total += chunk.length;
      if (total > limit)
        throw tooLarge(`Unpacked, ${file.name}`, limit, "Unpack it yourself and import that.");
      yield chunk;
    }
  } catch (error) {
    throw damaged(file, "gzip", error);
  }
}

/** The file's content, unpacked if it is gzipped. */
export function readBytes(file: DataFile): AsyncGenerator<Buffer> {
  const size = gzippedSize(file);
  return size ? gunzipped(file, mostExpanded(size)) : storedBytes(file);
}

/** Runs a reader that jumps about in its file, on an unpacked copy if the file is gzipped. */
export async function* withUnpacked<T>(
  file: DataFile,
  read: (file: DataFile) => AsyncIterable<T>,
): AsyncGenerator<T> {
  if (!gzippedSize(file)) return yield* read(file);
  const scratch = new Scratch();
  try {
    const path = join(await scratch.folder(), "unpacked");
    await pipeline(readBytes(file), createWriteStream(path));
    yield* read({ ...file, path, onRead: undefined });
  } finally {
    await scratch.remove();
  }
}
