import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "@/lib/core/errors";
import { inspect, listFolder } from "./folder-files";
import { formatOf } from "./formats";
import { inferSplits, isDataFile, type SplitPaths } from "./infer-splits";
import { badFile } from "./refusals";
import type { Scratch } from "./scratch";
import type { DataFile, Layout, OpenOptions } from "./source";
import { nameParts, wantedSplits } from "./split-names";
import { readWholeText } from "./text";

const EXAM = /(?<!(?:^|\/)(?:readme|licen[cs]e|notice|requirements))\.(?:txt|gift|xml|docx)$/i;

interface Folder {
  root: string;
  /** What messages call it. */
  name: string;
  paths: string[];
}

function inside({ root, name, paths }: Folder, child: string): Folder {
  const prefix = `${child}/`;
  const below = paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  return { root: join(root, child), name, paths: below };
}

const textOf = (folder: Folder, name: string): Promise<string> =>
  readWholeText({ path: join(folder.root, name), name });
const isSaved = (paths: string[]): boolean =>
  paths.includes("dataset_dict.json") ||
  (paths.includes("state.json") && paths.some((p) => p.endsWith(".arrow")));

/** In the Hub's cache, the commit that `main` pointed to, or else the only one. */
async function cachedRevision(folder: Folder): Promise<string | undefined> {
  const commits = new Set(
    folder.paths.flatMap((path) => /^snapshots\/([\da-f]{40})\//.exec(path)?.[1] ?? []),
  );
  const main =
    commits.size && folder.paths.includes("refs/main") ? (await textOf(folder, "refs/main")).trim() : "";
  if (commits.has(main)) return main;
  if (commits.size < 2) return [...commits][0];
  throw new Refusal(
    "invalid",
    `${folder.name} caches several revisions. Name one of the folders in snapshots/.`,
  );
}

async function splitPaths(folder: Folder, subset: string | undefined): Promise<SplitPaths> {
  const { root, name, paths } = folder;
  if (isSaved(paths)) return (await import("./saved-dataset")).savedSplits(root, paths);
  const exams = paths.filter((path) => EXAM.test(path));
  if (exams.length && !paths.some(isDataFile)) return { splits: new Map([["test", exams]]), unnamed: true };
  const readme = paths.includes("README.md") ? await textOf(folder, "README.md") : "";
  if (!/^configs:/m.test(readme)) {
    const inferred = inferSplits(name, paths, subset);
    return { ...inferred, unreadFiles: [...(inferred.unreadFiles ?? []), ...exams] };
  }
  const { frontMatter, splitsByCard } = await import("./card");
  return splitsByCard(name, frontMatter(name, readme), paths, subset);
}

async function folderLayout(folder: Folder, subset: string | undefined): Promise<Layout> {
  const revision = await cachedRevision(folder);
  if (revision) return { ...(await folderLayout(inside(folder, `snapshots/${revision}`), subset)), revision };
  // A zip wraps its dataset in a folder, and saved subsets lie side by side.
  const manifests = folder.paths.filter((path) =>
    /(?:^|\/)(?:dataset_dict\.json|state\.json|README\.md)$/.test(path),
  );
  const tops = new Set(folder.paths.map((path) => path.split("/")[0] as string));
  const child = tops.size === 1 ? [...tops][0] : subset;
  if (child && !isSaved(folder.paths)) {
    const below = inside(folder, child);
    const wraps = tops.size === 1 && (manifests.length > 0 || child.startsWith("datasets--"));
    if (below.paths.length && (wraps || isSaved(below.paths))) return folderLayout(below, subset);
  }
  const { splits, unnamed, unreadFiles } = await splitPaths(folder, subset);
  const toFile = (name: string): DataFile => ({ path: join(folder.root, name), name });
  const files = new Map([...splits].map(([split, names]) => [split, names.map(toFile)]));
  return { splits: files, singleSplit: unnamed, unreadFiles };
}

/** The layout of a file, a folder or a zip of one. */
export async function pathLayout(
  { path, subset }: { path: string; subset?: string },
  options: OpenOptions,
  scratch: Scratch,
): Promise<Layout> {
  const file = { path, name: basename(path), signal: options.signal };
  let root = path;
  const found = inspect(path, options.confineTo ? file.name : path, options.confineTo);
  if (found.isFile()) {
    if (found.size === 0) throw badFile(file, "is empty. Save or export it again.");
    if ((await formatOf(file)) !== "zip") {
      return { splits: new Map([[nameParts(file.name).split ?? "test", [file]]]), singleSplit: true };
    }
    root = await scratch.folder();
    await (await import("./zip")).extractZip(file, root, options.onProgress);
  }
  const layout = await folderLayout(
    { root, name: file.name, paths: listFolder(root, options.confineTo) },
    subset,
  );
  return layout.singleSplit ? layout : { ...layout, splits: wantedSplits(layout.splits, options.splits) };
}

async function expand(pattern: string, confineTo: string | undefined): Promise<DataFile[]> {
  const { base, glob } = (await import("picomatch")).default.scan(pattern);
  const isFile = () => inspect(pattern, confineTo ? basename(pattern) : pattern, confineTo).isFile();
  // A name such as "exam (2).csv" only looks like a glob.
  const literal = !glob || existsSync(pattern);
  if (literal && isFile()) return [{ path: pattern, name: basename(pattern) }];
  const [root, wanted] = literal ? [pattern, "**"] : [base, glob];
  inspect(root, confineTo ? basename(root) : root, confineTo);
  const paths = listFolder(root, confineTo, wanted.includes("**") ? Infinity : wanted.split("/").length);
  const names = (await import("./card")).matching(paths, [wanted]);
  if (!names.length) throw new Refusal("not_found", `No data file matches ${pattern}. Check the pattern.`);
  return names.map((name) => ({ path: join(root, name), name }));
}

/** The layout that a task's `data_files` spells out. */
export async function filesLayout(files: Record<string, string[]>, options: OpenOptions): Promise<Layout> {
  const splits = new Map<string, DataFile[]>();
  for (const [split, patterns] of wantedSplits(new Map(Object.entries(files)), options.splits)) {
    splits.set(
      split,
      (await Promise.all(patterns.map((pattern) => expand(pattern, options.confineTo)))).flat(),
    );
  }
  return { splits };
}
