import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream as NodeWebStream } from "node:stream/web";
import { Decrypter, Encrypter } from "age-encryption";
import tar from "tar-stream";
import { Refusal } from "@/lib/core/errors";

const AGE_HEADER = "age-encryption.org/v1\n";
/** age's own default: a guess at the passphrase costs 256 MiB and about a second. */
const WORK_FACTOR = 18;

export interface Entry {
  name: string;
  size: number;
  content: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

export interface Sealing {
  passphrase: string;
  workFactor?: number;
  signal?: AbortSignal;
}

export const entryOf = (name: string, bytes: Buffer): Entry => ({
  name,
  size: bytes.length,
  content: [bytes],
});

// `Readable.toWeb` counts chunks where it should count bytes, and would read far ahead.
const asWebStream = (source: AsyncIterable<Uint8Array>) =>
  (ReadableStream as unknown as typeof NodeWebStream).from(source) as unknown as ReadableStream<Uint8Array>;
const asIterable = (stream: ReadableStream<Uint8Array>) => stream as unknown as AsyncIterable<Uint8Array>;

export async function isArchive(file: string): Promise<boolean> {
  const handle = await fs.promises.open(file);
  const { buffer } = await handle.read(Buffer.alloc(AGE_HEADER.length)).finally(() => handle.close());
  return buffer.toString() === AGE_HEADER;
}

/** Writes a tar archive, encrypted with age. `file` appears, or is replaced, only once it is whole. */
export async function writeArchive(file: string, entries: AsyncIterable<Entry>, sealing: Sealing) {
  const encrypter = new Encrypter();
  encrypter.setScryptWorkFactor(sealing.workFactor ?? WORK_FACTOR);
  encrypter.setPassphrase(sealing.passphrase);
  const pack = tar.pack();
  async function fill() {
    for await (const { name, size, content } of entries)
      await pipeline(content, pack.entry({ name, size, mode: 0o600 }));
    pack.finalize();
  }
  const draft = `${file}.${randomBytes(4).toString("hex")}.partial`;
  const output = await fs.promises.open(draft, "wx", 0o600);
  try {
    const encrypted = await encrypter.encrypt(asWebStream(pack));
    const filling = fill().catch((error) => pack.destroy(error));
    await output.writeFile(asIterable(encrypted) as unknown as Uint8Array, { signal: sealing.signal });
    await filling;
    await output.sync();
    await fs.promises.rename(draft, file);
    const folder = await fs.promises.open(path.dirname(file));
    await folder.sync().finally(() => folder.close());
  } finally {
    pack.destroy();
    await output.close();
    await fs.promises.rm(draft, { force: true });
  }
}

export const damaged = (cause?: unknown) =>
  new Refusal("invalid", "The backup is cut short or altered, so nothing was restored. Use another copy.", {
    cause,
  });

/** Checks the passphrase at once. Every byte of an entry has been authenticated before it is given. */
export async function readArchive(file: string, passphrase: string, onBytes?: (read: number) => void) {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  const input = fs.createReadStream(file, { highWaterMark: 2 ** 20 });
  async function* counted() {
    for await (const piece of input) {
      onBytes?.(input.bytesRead);
      yield piece;
    }
  }
  const decrypted = await decrypter.decrypt(asWebStream(counted())).catch((cause) => {
    input.destroy();
    if (!/no identity matched/.test(cause.message)) throw damaged(cause);
    throw new Refusal("invalid", "This is not the backup's passphrase, so nothing was restored.", { cause });
  });
  async function* guarded<Piece>(pieces: AsyncIterable<Piece>) {
    try {
      yield* pieces;
    } catch (cause) {
      throw damaged(cause);
    }
  }
  async function* entries(): AsyncGenerator<Entry> {
    const extract = tar.extract();
    const feeding = pipeline(Readable.from(asIterable(decrypted)), extract);
    feeding.catch(() => {});
    for await (const entry of guarded(extract))
      yield { name: entry.header.name, size: entry.header.size ?? 0, content: guarded<Buffer>(entry) };
    await feeding.catch((cause) => Promise.reject(damaged(cause)));
  }
  return entries();
}
