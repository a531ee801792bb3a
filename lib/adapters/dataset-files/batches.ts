/** Looks at the first `count` items or more of a stream of batches; `all` still gives every item, once. */
export async function peek<T>(
  batches: AsyncGenerator<T[]>,
  count: number,
): Promise<{ head: T[]; all: AsyncGenerator<T[]> }> {
  const read: T[][] = [];
  for (let seen = 0; seen < count; ) {
    const next = await batches.next();
    if (next.done) break;
    read.push(next.value);
    seen += next.value.length;
  }
  async function* all(): AsyncGenerator<T[]> {
    try {
      yield* read.splice(0);
      yield* batches;
    } finally {
      await batches.return(undefined);
    }
  }
  return { head: read.flat(), all: all() };
}

/** The first `count` items. The stream is closed. */
export async function firstOf<T>(batches: AsyncIterable<T[]>, count: number): Promise<T[]> {
  const items: T[][] = [];
  let seen = 0;
  for await (const batch of batches) {
    items.push(batch);
    seen += batch.length;
    if (seen >= count) break;
  }
  return items.flat().slice(0, count);
}

const BATCH = { rows: 1000, characters: 2 ** 22 };

/** Writes `count` rows in batches, which are cut short where rows are long. */
export function* writeBatches(count: number, rowAt: (place: number) => string): Generator<string[]> {
  for (let place = 0; place < count; ) {
    const rows: string[] = [];
    for (let size = 0; place < count && rows.length < BATCH.rows && size < BATCH.characters; ) {
      const row = rowAt(place++);
      rows.push(row);
      size += row.length;
    }
    yield rows;
  }
}

export async function* mapBatches<Batch, U>(
  batches: AsyncIterable<Batch>,
  map: (batch: Batch) => U[],
): AsyncGenerator<U[]> {
  for await (const batch of batches) yield map(batch);
}
