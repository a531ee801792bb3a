import fs from "node:fs";
import path from "node:path";
import { carriedPath } from "@/lib/platform/program";

export const ORIGIN_FILE = "origin.txt";

/** Where a dataset lies inside the folder that an offline bundle carries. */
export const carriedPlace = (storedName: string) => path.join("datasets", encodeURIComponent(storedName));

/** A public Hub dataset that came with the program, if it has all of these splits. */
export function carriedData(storedName: string, splits: string[]) {
  const folder = carriedPath(carriedPlace(storedName));
  const fileOf = (split: string) => path.join(folder, `${encodeURIComponent(split)}.jsonl`);
  if (!splits.map(fileOf).every(fs.existsSync)) return undefined;
  const files = Object.fromEntries(splits.map((split) => [split, [fileOf(split)]]));
  const origin = fs.readFileSync(path.join(folder, ORIGIN_FILE), "utf8");
  return { source: { kind: "files", files } as const, origin };
}
