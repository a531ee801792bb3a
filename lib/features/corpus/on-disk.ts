import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { readStoredFile } from "@/lib/platform/file-store";
import { makeScratchFolder } from "@/lib/platform/scratch";

/** Copies a stored file to this worker's disk for as long as `use` takes. */
export async function onDisk<Result>(
  fileId: string,
  signal: AbortSignal,
  use: (path: string) => Promise<Result>,
) {
  const folder = await makeScratchFolder();
  const copy = path.join(folder, "copy");
  try {
    await pipeline(readStoredFile(fileId), fs.createWriteStream(copy, { flags: "wx", mode: 0o600 }), {
      signal,
    });
    return await use(copy);
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true });
  }
}
