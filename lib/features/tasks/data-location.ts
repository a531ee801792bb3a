import fs from "node:fs";
import path from "node:path";
import { eq } from "drizzle-orm";
import { datasets } from "@/db/schema/datasets";
import type { DatasetSource } from "@/lib/adapters/dataset-files";
import { Refusal } from "@/lib/core/errors";
import type { DatasetReference, TaskDefinition } from "@/lib/core/harness/definition";
import { findVersion, latestVersion, type StoredData } from "@/lib/features/datasets";
import { carriedData } from "./carried-data";
import { type CatalogueEntry, isBundled } from "./catalogue";

/** Where a task's rows are to be had. Plain JSON, as it is frozen in a job. */
export type DataLocation =
  | { kind: "stored"; versionId: number }
  | { kind: "hub"; storedName: string }
  | { kind: "bundled" }
  | { kind: "host"; source: DatasetSource; closeHold: boolean }
  | { kind: "missing"; storedName: string };

export const isHubName = (name: string) => /^\w[\w.-]*\/[\w.-]+$/.test(name);

/** The name under which a task looks for its data among the stored datasets, and a download is kept. */
export function storedNameOf({ path, subset, revision, dataFiles }: DatasetReference): string {
  const files = dataFiles ? `#${JSON.stringify(dataFiles)}` : "";
  return `${path}${subset ? `:${subset}` : ""}${revision ? `@${revision}` : ""}${files}`;
}

export function neededSplits({ scoredSplit, exampleSplit }: TaskDefinition): string[] {
  return [...new Set([scoredSplit, exampleSplit ?? scoredSplit])];
}

/** Beside the task file if it is there, else from the working folder, as lm-evaluation-harness reads it. */
function hostPath(name: string, folder: string): string {
  const beside = path.resolve(folder, name);
  const fixedPart = /[*?[{]/.test(name) ? path.dirname(beside.replace(/[*?[{].*/, "_")) : beside;
  return fs.existsSync(fixedPart) ? beside : path.resolve(name);
}

/** The files that a task names on the host, if it names any. */
export function hostSource(reference: DatasetReference, folder: string): DatasetSource | undefined {
  const root = hostPath(reference.path, folder);
  const isFolder = fs.statSync(root, { throwIfNoEntry: false })?.isDirectory();
  if (reference.dataFiles && (isFolder || !isHubName(reference.path))) {
    const resolve = (names: string[]) => names.map((name) => hostPath(name, isFolder ? root : folder));
    const files = Object.entries(reference.dataFiles).map(([split, names]) => [split, resolve(names)]);
    return { kind: "files", files: Object.fromEntries(files) };
  }
  const spelledAsPath = /^\.{0,2}\//.test(reference.path);
  if (!spelledAsPath && !fs.existsSync(root)) return undefined;
  return { kind: "path", path: root, subset: reference.subset ?? undefined };
}

export function isOneFile(standIn: string): boolean {
  return Boolean(fs.statSync(standIn, { throwIfNoEntry: false })?.isFile()) && !/\.zip$/i.test(standIn);
}

export interface Located {
  location: DataLocation;
  stored?: StoredData;
}

/** Only a shipped task or the operator's own file reaches the host's disk; any other goes by name. */
export async function locateData(
  entry: CatalogueEntry,
  definition: TaskDefinition,
  standIn?: string,
): Promise<Located> {
  const reference = definition.dataset;
  if (standIn) {
    const source = { kind: "path", path: standIn, subset: reference.subset ?? undefined } as const;
    // Even under a benchmark's name it may be someone's exam. Rows that are stored as public stay so.
    return { location: { kind: "host", source, closeHold: true } };
  }
  if (entry.origin !== "host" && isBundled(reference)) return { location: { kind: "bundled" } };
  const source = entry.origin === "host" && hostSource(reference, entry.folder);
  if (source) return { location: { kind: "host", source, closeHold: true } };

  const storedName = storedNameOf(reference);
  const copyId = entry.origin === "stored" && entry.row.datasetId;
  const stored = await (copyId ? findVersion(eq(datasets.id, copyId)) : latestVersion(storedName));
  const onHub = !copyId && isHubName(reference.path);
  // A download holds only the splits that earlier tasks needed.
  const downloaded = onHub && stored?.version.origin.startsWith(`${reference.path}@`);
  const whole = neededSplits(definition).every((name) =>
    stored?.version.splits.some((has) => has.name === name),
  );
  if (stored && (whole || !downloaded))
    return { location: { kind: "stored", versionId: stored.version.id }, stored };
  if (onHub && !stored && carriedData(storedName, neededSplits(definition)))
    return { location: { kind: "bundled" } };
  return { location: { kind: onHub ? "hub" : "missing", storedName } };
}

export function missingData({ name, dataset }: TaskDefinition): Refusal {
  const hint = dataset.dataFiles
    ? "The portal does not read files on the host: add the task with `milbench task add`, or supply its data"
    : "Supply it";
  return new Refusal(
    "invalid",
    `The task "${name}" has no data: no dataset is named "${dataset.path}". ${hint} on the task's page, or ` +
      "name a file with --data. A dataset on the Hugging Face Hub is written as owner/name.",
    { details: { field: "tasks", task: name } },
  );
}
