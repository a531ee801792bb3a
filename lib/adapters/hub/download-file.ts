import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import { withFileLock } from "./file-lock";
import type { HubFile } from "./list-files";
import type { HubRepository } from "./repository";
import { encodePath, hubUrl, requestHub } from "./request";

export interface DownloadOptions {
  signal?: AbortSignal;
  /** How many of this file's bytes are on disk so far: a running total, which ends at its size. */
  onBytes?: (done: number) => void;
}

/**
 * Downloads a file to `<destination>/<file.path>` and returns that path. The file appears only when
 * it is whole and matches its hash; one that is already there and matches is not fetched again.
 */
export async function downloadFile(
  repository: HubRepository,
  file: HubFile,
  destination: string,
  { signal, onBytes }: DownloadOptions = {},
): Promise<string> {
  const target = pathInside(destination, file, repository);
  const version = createHash("sha256").update(expectedHash(file)).digest("hex").slice(0, 12);
  const partial = `${target}.${version}.partial`;
  const onWait = async () => onBytes?.((await sizeOf(partial)) ?? 0);

  await withFileLock(target, { signal, onWait }, async (signal) => {
    if ((await sizeOf(target)) === file.size && matches(await hashOf(target, file, signal), file)) return;
    const hash = await fetchRest(repository, file, partial, { signal, onBytes });
    if (!matches(hash, file)) {
      await rm(partial);
      const message = `${file.path} of ${repository.name} arrived damaged: it does not match its hash. Try again.`;
      throw new Refusal("unavailable", message);
    }
    await rename(partial, target);
  });
  onBytes?.(file.size);
  return target;
}

function pathInside(folder: string, file: HubFile, { name }: HubRepository): string {
  const parts = file.path.split("/");
  if (parts.some((part) => /^\.{0,2}$|[\\\0]/.test(part))) {
    throw new Refusal(
      "invalid",
      `${name} lists a file whose name leads out of its folder. Use another source.`,
    );
  }
  return path.join(folder, ...parts);
}

/** Completes the partial file, and returns the hash of all of it. */
async function fetchRest(
  repository: HubRepository,
  file: HubFile,
  partial: string,
  { signal, onBytes }: DownloadOptions,
): Promise<Hash> {
  const { kind, name, sha } = repository;
  const url = hubUrl(
    `${kind === "dataset" ? "datasets/" : ""}${name}/resolve/${sha}/${encodePath(file.path)}`,
  );
  const held = (await sizeOf(partial)) ?? 0;
  const isResumable = held > 0 && held < file.size;
  const heldHash = isResumable ? await hashOf(partial, file, signal) : undefined;
  const reply = await requestHub(repository, url, {
    signal,
    headers: isResumable ? { range: `bytes=${held}-` } : {},
  });
  // A server may ignore the range and send everything.
  const resumed = reply.status === 206 ? heldHash : undefined;
  const hash = resumed ?? newHash(file);
  let done = resumed ? held : 0;

  const output = await open(partial, resumed ? "a" : "w");
  try {
    for await (const chunk of reply.body) {
      hash.update(chunk);
      done += chunk.length;
      if (done > file.size) break;
      await output.appendFile(chunk);
      onBytes?.(done);
    }
    await output.sync();
  } catch (cause) {
    signal?.throwIfAborted();
    throw interrupted(repository, file, cause);
  } finally {
    await output.close();
  }
  if (done < file.size) throw interrupted(repository, file);
  return hash;
}

function interrupted({ name }: HubRepository, file: HubFile, cause?: unknown): Refusal {
  const isDiskFull = (cause as NodeJS.ErrnoException | undefined)?.code === "ENOSPC";
  const reason = isDiskFull ? "filled the disk. Free some space and try" : "was interrupted. Try";
  const message = `The download of ${file.path} from ${name} ${reason} again: it goes on where it stopped.`;
  return new Refusal("unavailable", message, { cause });
}

function newHash({ sha256, size }: HubFile): Hash {
  return sha256 ? createHash("sha256") : createHash("sha1").update(`blob ${size}\0`);
}

function expectedHash(file: HubFile): string {
  return file.sha256 ?? file.oid;
}

function matches(hash: Hash, file: HubFile): boolean {
  return hash.digest("hex") === expectedHash(file);
}

async function hashOf(local: string, file: HubFile, signal?: AbortSignal): Promise<Hash> {
  const hash = newHash(file);
  for await (const chunk of createReadStream(local, { signal, highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash;
}

async function sizeOf(file: string): Promise<number | undefined> {
  return (await stat(file).catch(() => undefined))?.size;
}
