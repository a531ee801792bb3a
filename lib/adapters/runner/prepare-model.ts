import { existsSync } from "node:fs";
import { mkdir, open, readdir, realpath, rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { withFileLock } from "@/lib/adapters/hub";
import { Refusal } from "@/lib/core/errors";
import { convertToGguf } from "./convert";
import { DESCRIPTION_FILES } from "./convert/model-folder";
import { downloadModel, isHubName } from "./download-model";
import { ggufParts } from "./gguf-parts";
import { fingerprint, type PrepareOptions, shortHash, storePath } from "./model-store";

/** Raise it when the converter's output changes, so that earlier conversions are replaced. */
const CONVERTER_VERSION = 1;

const PROGRESS_MS = 200;

const FILE_PROBLEMS = new Map([
  ["ENOENT", "does not exist. Check the path, or name a Hugging Face model as owner/name"],
  ["ENOTDIR", "does not exist. Check the path"],
  ["EACCES", "is closed to the account that runs MilBench. Give it access"],
  ["ENOSPC", "does not fit on the disk. Free some space and try again"],
]);

/** Turns a Hub name, a safetensors folder or a GGUF file into a GGUF file that the runner can load. */
export async function prepareModel(reference: string, given: PrepareOptions = {}): Promise<{ file: string }> {
  if (reference.trim() === "")
    throw new Refusal("invalid", "Name a model: owner/name, a folder or a GGUF file.");
  const options = { ...given, onProgress: paced(given.onProgress) };
  try {
    const source = isHubName(reference) ? await downloadModel(reference, options) : path.resolve(reference);
    const isFolder = (await stat(source)).isDirectory();
    return { file: isFolder ? await convertOnce(source, options) : await checkGguf(source) };
  } catch (error) {
    options.signal?.throwIfAborted();
    const { code = "", path: file = "The model" } = error as NodeJS.ErrnoException;
    const problem = FILE_PROBLEMS.get(code);
    if (!problem) throw error;
    throw new Refusal(code === "ENOENT" ? "not_found" : "invalid", `${file} ${problem}.`, { cause: error });
  }
}

/** Bytes arrive thousands of times a second, and a listener may write each report to the database. */
function paced(listener: PrepareOptions["onProgress"]): PrepareOptions["onProgress"] {
  let due = 0;
  return (progress) => {
    if (performance.now() < due && progress.done < progress.total) return;
    due = performance.now() + PROGRESS_MS;
    listener?.(progress);
  };
}

async function checkGguf(file: string): Promise<string> {
  const parts = ggufParts(file);
  for (const part of parts) {
    if (!(await stat(part)).isFile() || (await magicOf(part)) !== "GGUF") {
      const fix = "Give a whole GGUF file, or the folder that holds model.safetensors and config.json.";
      throw new Refusal("invalid", `${part} is not a GGUF file. ${fix}`);
    }
  }
  return parts[0];
}

async function magicOf(file: string): Promise<string> {
  const handle = await open(file);
  return (await handle.read(Buffer.alloc(4)).finally(() => handle.close())).buffer.toString();
}

async function convertOnce(source: string, { signal, onProgress, float32 }: PrepareOptions): Promise<string> {
  const folder = await realpath(source);
  const inputs = (await readdir(folder)).filter(
    (name) => DESCRIPTION_FILES.includes(name) || name.endsWith(".safetensors"),
  );
  const version = `${CONVERTER_VERSION}-${await fingerprint(inputs.sort().map((name) => path.join(folder, name)))}`;
  const versions = storePath("converted", shortHash(folder));
  const file = path.join(versions, version, `${path.basename(folder)}${float32 ? "-f32" : ""}.gguf`);
  if (existsSync(file)) return file;

  return withFileLock(versions, { signal }, async (signal) => {
    if (existsSync(file)) return file;
    await mkdir(path.dirname(file), { recursive: true });
    const partial = `${file}.partial`;
    const onBytes = (done: number, total: number) => onProgress?.({ stage: "convert", done, total });
    try {
      await convertToGguf(folder, partial, { float32, signal, onBytes });
      await rename(partial, file);
    } finally {
      await rm(partial, { force: true });
    }
    for (const outdated of await readdir(versions)) {
      if (outdated !== version) await rm(path.join(versions, outdated), { recursive: true });
    }
    return file;
  });
}
