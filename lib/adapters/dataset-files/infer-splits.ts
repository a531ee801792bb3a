import { Refusal } from "@/lib/core/errors";
import { listSome } from "@/lib/core/text/lists";
import { formatByName } from "./formats";
import { type NameParts, nameParts } from "./split-names";

/** Which paths of a repository or folder make which split. */
export interface SplitPaths {
  splits: Map<string, string[]>;
  /** No file or folder names a split. */
  unnamed?: boolean;
  unreadFiles?: string[];
}

type NamedFile = NameParts & { path: string };

const NOT_DATA =
  /(?:^|\/)(?:dataset_infos?|dataset_dict|state|config|metadata|package)\.json$|(?:^|\/)cache-\w+\.arrow$/;
/** Where the same split is there in several formats, the one that keeps types best is read. */
const PREFERENCE = { parquet: 0, arrow: 1, json: 2, delimited: 3, xlsx: 3 } as Record<string, number>;
const rank = (file: NamedFile): number => PREFERENCE[formatByName(file.path) ?? ""] ?? 0;

export const isDataFile = (path: string): boolean => formatByName(path) !== undefined && !NOT_DATA.test(path);

const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export function chooseSubset(source: string, names: Iterable<string>, subset?: string): Refusal {
  const subsets = [...new Set(names)];
  const problem = subset === undefined ? "has several subsets" : `has no subset "${subset}"`;
  return new Refusal(
    "invalid",
    `${source} ${problem}. Name one of these, or give its folder: ${listSome(subsets, 12)}.`,
    {
      details: { field: "subset", subsets },
    },
  );
}

function ofSubset(source: string, files: NamedFile[], subset: string): NamedFile[] {
  const name = subset.toLowerCase();
  const inFolder = files.filter((file) => file.folder.split("/").includes(name));
  if (inFolder.length) return inFolder;
  const named = files.filter((file) => file.stem === name);
  if (named.length) return named;
  // Files that offer no choice are the dataset, whatever the task calls its subset.
  const kinds = new Set(files.map((file) => `${file.split} ${rank(file)}`));
  const stems = new Set(files.map((file) => `${file.split} ${rank(file)} ${file.stem}`));
  if (name === "all" || stems.size === kinds.size || files.some((file) => file.folder !== files[0]?.folder))
    return files;
  const plain = files.filter((file) => file.stem === "");
  if (plain.length && (name === "main" || name === "default")) return plain;
  throw chooseSubset(source, ["all", ...files.map((file) => file.stem || "main")], subset);
}

/** Finds the splits of a folder or repository that has no card, from the names of its files. */
export function inferSplits(source: string, paths: string[], subset?: string): SplitPaths {
  const all = paths.filter(isDataFile).map((path) => ({ path, ...nameParts(path) }));
  if (!all.length) {
    const fix = paths.some((path) => path.endsWith(".py"))
      ? " Loading scripts are not run: use a Parquet copy."
      : "";
    throw new Refusal(
      "invalid",
      `${source} has no Parquet, Arrow, JSON, JSON Lines, CSV, TSV or XLSX file.${fix}`,
    );
  }
  const unnamed = all.every((file) => file.split === undefined);
  const usable = unnamed ? all : all.filter((file) => file.split !== undefined);
  const files = subset === undefined ? usable : ofSubset(source, usable, subset);
  const folders = new Set(files.map((file) => file.folder));
  if (folders.size > 1)
    throw chooseSubset(
      source,
      [...folders].map((f) => f.split("/").at(-1) || "data"),
      subset,
    );
  files.sort((a, b) => rank(a) - rank(b) || byText(a.stem, b.stem) || byText(padded(a.path), padded(b.path)));
  const splits = new Map<string, string[]>();
  const best = new Map<string, number>();
  const unreadFiles = unnamed ? [] : all.filter((file) => file.split === undefined).map((file) => file.path);
  for (const file of files) {
    const split = file.split ?? "test";
    if (!best.has(split)) {
      best.set(split, rank(file));
      splits.set(split, []);
    }
    (rank(file) === best.get(split) ? splits.get(split) : unreadFiles)?.push(file.path);
  }
  return { splits, unnamed, unreadFiles };
}
