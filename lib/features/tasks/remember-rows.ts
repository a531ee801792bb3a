import type { OpenedSplit } from "@/lib/adapters/dataset-files";

const MOST_CHARACTERS = 20_000_000;

/** Lets a small split be read a second time without parsing its files again. A large one is read afresh. */
export function remembered(split: OpenedSplit): OpenedSplit {
  let kept: string[][] | undefined;
  async function* rows() {
    if (kept) return yield* kept;
    const batches: string[][] = [];
    let size = 0;
    for await (const batch of split.rows()) {
      size = batch.reduce((total, row) => total + row.length, size);
      if (size <= MOST_CHARACTERS) batches.push(batch);
      else batches.length = 0;
      yield batch;
    }
    if (size <= MOST_CHARACTERS) kept = batches;
  }
  return { ...split, rows };
}
