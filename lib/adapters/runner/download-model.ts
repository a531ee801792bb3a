import { writeFile } from "node:fs/promises";
import path from "node:path";
import {
  downloadFile,
  type HubFile,
  type HubRepository,
  isRepositoryName,
  listFiles,
  resolveRepository,
} from "@/lib/adapters/hub";
import { Refusal } from "@/lib/core/errors";
import { describeModel } from "./convert";
import { DESCRIPTION_FILES } from "./convert/model-folder";
import { ggufParts } from "./gguf-parts";
import { holdsModel } from "./held-model";
import { type PrepareOptions, storePath } from "./model-store";

/** Written last, and holds the commit: its presence means that the folder is whole. */
const REVISION_FILE = ".revision";

/**
 * Whether a reference is `owner/name` or `owner/name/file.gguf`. Only the spelling counts, and such a
 * reference is never looked for on disk, so a user who may name only Hub models cannot reach a host path.
 */
export function isHubName(reference: string): boolean {
  const { name, inner } = splitReference(reference);
  if (!name.includes("/") || !isRepositoryName(name)) return false;
  const isGguf = reference.endsWith(".gguf");
  return inner.length === 0 ? !isGguf : isGguf && inner.every((part) => /^\w[\w.+=-]*$/.test(part));
}

/** The local folder or GGUF file of a Hub name. The Hub is contacted only while something is missing. */
export function downloadModel(reference: string, options: PrepareOptions): Promise<string> {
  const { name, inner } = splitReference(reference);
  return inner.length === 0 ? downloadFolder(name, options) : downloadGguf(name, inner.join("/"), options);
}

function splitReference(reference: string) {
  const parts = reference.split("/");
  return { name: parts.slice(0, 2).join("/"), inner: parts.slice(2) };
}

async function downloadFolder(name: string, options: PrepareOptions): Promise<string> {
  const folder = storePath("hub", name);
  if (await holdsModel(name, [REVISION_FILE], options.signal)) return folder;
  const { repository, files } = await lookUp(name, options);
  const named = (paths: string[]) => files.filter((file) => paths.includes(file.path));

  await downloadAll(repository, named(DESCRIPTION_FILES), { signal: options.signal });
  const present = files.map((file) => file.path);
  await downloadAll(repository, named((await describeModel(folder, present)).weights), options);
  await writeFile(path.join(folder, REVISION_FILE), repository.sha);
  return folder;
}

async function downloadGguf(name: string, file: string, options: PrepareOptions): Promise<string> {
  const parts = ggufParts(file);
  if (!(await holdsModel(name, parts, options.signal))) {
    const { repository, files } = await lookUp(name, options);
    const ggufs = files.filter((listed) => listed.path.endsWith(".gguf"));
    const wanted = ggufs.filter((listed) => parts.includes(listed.path));
    if (wanted.length < parts.length) {
      const choices = ggufs.slice(0, 12).map((listed) => listed.path);
      const fix = ggufs.length > 0 ? `Name one of: ${choices.join(", ")}.` : "It has no GGUF files at all.";
      throw new Refusal("not_found", `The model ${name} has no file ${file}. ${fix}`);
    }
    await downloadAll(repository, wanted, options);
  }
  return storePath("hub", name, file);
}

async function lookUp(name: string, { signal }: PrepareOptions) {
  const repository = await resolveRepository({ kind: "model", name }, signal).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `${error.message} A path begins with / or ./`, { cause: error });
  });
  return { repository, files: await listFiles(repository, "", signal) };
}

async function downloadAll(
  repository: HubRepository,
  files: HubFile[],
  { signal, onProgress }: PrepareOptions,
) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let finished = 0;
  for (const file of files) {
    const onBytes = (bytes: number) => onProgress?.({ stage: "download", done: finished + bytes, total });
    await downloadFile(repository, file, storePath("hub", repository.name), { signal, onBytes });
    finished += file.size;
  }
}
