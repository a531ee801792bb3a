import { downloadFile, type HubFile, listFiles, resolveRepository } from "@/lib/adapters/hub";
import { Refusal } from "@/lib/core/errors";
import { matching, splitsByCard } from "./card";
import type { Scratch } from "./scratch";
import type { DataFile, DatasetSource, Layout, OpenOptions } from "./source";
import { wantedSplits } from "./split-names";

type HubSource = Extract<DatasetSource, { kind: "hub" }>;

function splitPaths(source: HubSource, cardData: unknown, paths: string[]): Map<string, string[]> {
  if (!source.dataFiles) {
    const { splits, unnamed } = splitsByCard(source.name, cardData, paths, source.subset);
    // On the Hub, files that name no split are the training split.
    return unnamed ? new Map([["train", [...splits.values()].flat()]]) : splits;
  }
  const expand = (pattern: string): string[] => {
    const found = matching(paths, [pattern]);
    if (found.length) return found;
    throw new Refusal("not_found", `No data file of ${source.name} matches ${pattern}. Check data_files.`);
  };
  return new Map(Object.entries(source.dataFiles).map(([split, globs]) => [split, globs.flatMap(expand)]));
}

/** Downloads the wanted splits of one commit into a scratch folder. */
export async function hubLayout(source: HubSource, options: OpenOptions, scratch: Scratch): Promise<Layout> {
  const { signal, onProgress } = options;
  const repository =
    options.repository ??
    (await resolveRepository({ kind: "dataset", name: source.name, revision: source.revision }, signal));
  const listing = new Map((await listFiles(repository, "", signal)).map((file) => [file.path, file]));
  const wanted = wantedSplits(splitPaths(source, repository.cardData, [...listing.keys()]), options.splits);
  const needed = [...new Set([...wanted.values()].flat())].map((path) => listing.get(path) as HubFile);
  const total = needed.reduce((sum, file) => sum + file.size, 0);
  const folder = await scratch.folder();
  const downloaded = new Map<string, DataFile>();
  let before = 0;
  for (const file of needed) {
    const onBytes = (done: number) =>
      onProgress?.({ stage: `Downloading ${source.name}`, done: before + done, total });
    const path = await downloadFile(repository, file, folder, { signal, onBytes });
    downloaded.set(file.path, { path, name: file.path });
    before += file.size;
  }
  const splits = [...wanted].map(
    ([split, paths]) => [split, paths.flatMap((path) => downloaded.get(path) ?? [])] as const,
  );
  return { splits: new Map(splits), revision: repository.sha };
}
