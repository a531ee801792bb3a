import path from "node:path";
import type { DatasetSource, ImportOptions, OpenedImport } from "@/lib/adapters/dataset-files";
import type { HubRepository } from "@/lib/adapters/hub";
import type { Actor } from "@/lib/core/access/actor";
import { listSome } from "@/lib/core/text/lists";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import type { ImportRequest } from "./schemas";
import { findUploads, withUploadsOnDisk } from "./uploads";

export interface ReadySource {
  origin: string;
  closeHold: boolean;
  /** May be called again, to read the same files another way. */
  open(options: ImportOptions): Promise<OpenedImport>;
}

const originOf = (places: string[]) =>
  listSome(
    places.map((place) => path.basename(place)),
    6,
  );

/** Brings a request's files within this worker's reach, and clears them away after `use`. */
export async function withSource<Result>(
  actor: Actor,
  request: ImportRequest,
  { signal, report }: StepContext,
  use: (source: ReadySource) => Promise<Result>,
): Promise<Result> {
  const { openImport } = await import("@/lib/adapters/dataset-files");
  const watching: ImportOptions = {
    signal,
    onProgress: (progress) => report({ ...progress, unit: "bytes" }),
  };
  async function withFiles(files: DatasetSource, origin: string, repository?: HubRepository) {
    const opened: OpenedImport[] = [];
    async function open(options: ImportOptions) {
      const reading = await openImport(files, { ...options, ...watching, repository });
      opened.push(reading);
      return reading;
    }
    try {
      const restricted = repository?.restricted ?? true;
      return await use({ origin, closeHold: restricted && !request.public, open });
    } finally {
      await Promise.all(opened.map(({ close }) => close()));
    }
  }

  const { source } = request;
  if (source.kind === "path") return withFiles(source, originOf([source.path]));
  if (source.kind === "hub") {
    const { resolveRepository } = await import("@/lib/adapters/hub");
    const repository = await resolveRepository({ ...source, kind: "dataset" }, signal);
    return withFiles(source, `${source.name}@${repository.sha}`, repository);
  }
  const uploads = await findUploads(actor, source.fileIds);
  const origin = originOf(uploads.map(({ place }) => place));
  return withUploadsOnDisk(uploads, signal, (place) =>
    withFiles({ kind: "path", path: place, subset: source.subset }, origin),
  );
}
