import { createHash, randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { sha256 } from "@/lib/core/text/sha256";
import { environment } from "@/lib/platform/environment";

export interface PrepareOptions {
  signal?: AbortSignal;
  /** In bytes, counted anew for each stage. */
  onProgress?: (progress: { stage: "download" | "convert"; done: number; total: number }) => void;
  /** Widens converted weights to float32. A GGUF file is always used as it is. */
  float32?: boolean;
}

export function storePath(shelf: "hub" | "converted" | "digests", ...parts: string[]): string {
  return path.join(/* turbopackIgnore: true */ environment().MILBENCH_HOME, "models", shelf, ...parts);
}

export function shortHash(text: string): string {
  return sha256(text).slice(0, 16);
}

/** Changes whenever one of the files is written to or replaced, and costs no reading. */
export async function fingerprint(files: string[]): Promise<string> {
  const facts = files.map(async (file) => {
    const { size, mtimeNs, ctimeNs } = await stat(file, { bigint: true });
    return [file, size, mtimeNs, ctimeNs].join();
  });
  return shortHash((await Promise.all(facts)).join("\n"));
}

/** The SHA-256 of the files' content: the same on every machine. Remembered, as a large model takes seconds. */
export async function contentDigest(files: string[]): Promise<string> {
  const record = storePath("digests", await fingerprint(files));
  if (existsSync(record)) return readFile(record, "utf8");
  const hash = createHash("sha256");
  for (const file of files) {
    for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  }
  const digest = hash.digest("hex");
  const draft = `${record}.${randomUUID()}`;
  await mkdir(path.dirname(record), { recursive: true });
  await writeFile(draft, digest, { flush: true });
  await rename(draft, record);
  return digest;
}
