import { statSync } from "node:fs";
import { filesLayout, pathLayout } from "./local-layout";
import { type RowOptions, readRows } from "./read-rows";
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

export function datasetOf(
  layout: Layout,
  options: OpenOptions,
  close: () => Promise<void>,
  read: (file: DataFile) => AsyncIterable<string[]>,
): OpenedDataset {
  return {
    splits: [...layout.splits].map(([name, files]) => ({
      name,
      rows: () => readEach(`Reading ${name}`, files, options, read),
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
