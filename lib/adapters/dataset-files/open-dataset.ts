import { statSync } from "node:fs";
import { filesLayout, pathLayout } from "./local-layout";
import { type RowOptions, readRows } from "./read-rows";
import { badFile } from "./refusals";
import { Scratch } from "./scratch";
import type { DataFile, DatasetSource, Layout, OpenedDataset, OpenOptions } from "./source";

/** Finds the source's files, fetching or unpacking them if need be, and hands them to `open`. */
export async function withLayout<T>(
  source: DatasetSource,
  options: OpenOptions,
  open: (layout: Layout, close: () => Promise<void>) => T | Promise<T>,
): Promise<T> {
  const scratch = new Scratch();
  try {
    options.signal?.throwIfAborted();
    return await open(await layoutOf(source, options, scratch), () => scratch.remove());
  } catch (error) {
    await scratch.remove();
    throw error;
  }
}

async function layoutOf(source: DatasetSource, options: OpenOptions, scratch: Scratch): Promise<Layout> {
  if (source.kind === "path") return pathLayout(source, options, scratch);
  if (source.kind === "files") return filesLayout(source.files, options);
  return (await import("./hub-layout")).hubLayout(source, options, scratch);
}

/** Reads the files one after another, reporting progress through all of them as one stage. */
export async function* readEach<T>(
  stage: string,
  files: DataFile[],
  { signal, onProgress }: OpenOptions,
  read: (file: DataFile) => AsyncIterable<T[]>,
): AsyncGenerator<T[]> {
  const sizes = files.map((file) => (onProgress ? statSync(file.path).size : 0));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  let before = 0;
  for (const [index, file] of files.entries()) {
    const onRead = (bytes: number) => onProgress?.({ stage, done: before + bytes, total });
    for await (const batch of read({ ...file, signal, onRead })) if (batch.length) yield batch;
    before += sizes[index] ?? 0;
  }
  onProgress?.({ stage, done: total, total });
}

type Read = (file: DataFile) => AsyncIterable<string[]>;

/** Refuses a file that has nothing to do with the one before it, as in a folder of unrelated files. */
function withSameColumns(read: Read): Read {
  let previous: { name: string; columns: string[] } | undefined;
  return async function* (file) {
    let checked = false;
    for await (const rows of read(file)) {
      if (!checked && rows[0]) {
        const columns = Object.keys(JSON.parse(rows[0]));
        const shared = previous?.columns.filter((column) => columns.includes(column)).length ?? 0;
        if (previous && shared * 2 <= Math.min(columns.length, previous.columns.length)) {
          throw badFile(
            file,
            `has other columns than ${previous.name}, so the two are not one split. Import each by itself.`,
          );
        }
        [previous, checked] = [{ name: file.name, columns }, true];
      }
      yield rows;
    }
  };
}

export function datasetOf(
  layout: Layout,
  options: OpenOptions,
  close: () => Promise<void>,
  read: Read,
): OpenedDataset {
  return {
    splits: [...layout.splits].map(([name, files]) => ({
      name,
      files,
      rows: () => readEach(`Reading ${name}`, files, options, withSameColumns(read)),
    })),
    revision: layout.revision ?? null,
    singleSplit: layout.singleSplit ?? false,
    unreadFiles: layout.unreadFiles ?? [],
    close,
  };
}

/** A task that names its own files or a Hub repository was written for the rows as they are there. */
export const rowOptionsFor = (source: DatasetSource): RowOptions => ({ hubColumns: source.kind === "path" });

export function openDataset(source: DatasetSource, options: OpenOptions = {}): Promise<OpenedDataset> {
  return withLayout(source, options, (layout, close) =>
    datasetOf(layout, options, close, (file) => readRows(file, rowOptionsFor(source))),
  );
}
