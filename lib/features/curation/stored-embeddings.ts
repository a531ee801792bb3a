import { and, asc, between, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column, only } from "@/db/rows";
import { embeddingBlocks } from "@/db/schema/curation";
import { emptyRows, type PackedRows, pack, rowOf } from "@/lib/core/curation/vectors";
import { Refusal } from "@/lib/core/errors";
import type { Embed } from "./embedder";
import { type FoundCuration, splitOf } from "./find-curation";
import { textsAt } from "./source-rows";

/** Stored embeddings depend on this number. */
export const BLOCK_ROWS = 512;
const BLOCKS_A_PAGE = 2;

const blockCount = (found: FoundCuration) => Math.ceil(splitOf(found).rows / BLOCK_ROWS);
const ofSet = ({ set }: FoundCuration) => eq(embeddingBlocks.setId, set.id);
const signed = (bytes: Buffer) => new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
const lost = () => new Refusal("conflict", "The embeddings were deleted during the curation. Curate again.");

export async function missingBlocks(found: FoundCuration): Promise<number[]> {
  const rows = await db().select({ block: embeddingBlocks.block }).from(embeddingBlocks).where(ofSet(found));
  const stored = new Set(rows.map(({ block }) => block));
  return Array.from({ length: blockCount(found) }, (_, block) => block).filter((block) => !stored.has(block));
}

/** Embeds every row that has text, whatever the filters, so that other filters need no more. */
export async function embedBlock(found: FoundCuration, block: number, embed: Embed): Promise<void> {
  const first = block * BLOCK_ROWS;
  const length = Math.min(BLOCK_ROWS, splitOf(found).rows - first);
  const records = [];
  for await (const record of textsAt(
    found,
    Array.from({ length }, (_, row) => first + row),
  ))
    if (record.text) records.push(record);
  const embedded = await embed(records.map(({ text }) => text));
  const rows = emptyRows(length, embedded.width);
  for (const [place, { position }] of records.entries())
    rowOf(rows, position - first).set(rowOf(embedded, place));
  const { width, values } = pack(rows);
  await db()
    .insert(embeddingBlocks)
    .values({ setId: found.set.id, block, width, vectors: Buffer.from(values.buffer) })
    .onConflictDoNothing();
}

/** The database cuts the vectors out, so their blocks never travel. */
async function pageAt({ set }: FoundCuration, positions: number[]): Promise<PackedRows> {
  const { width, vectors } = only(
    await db().execute<{ width: number; vectors: Buffer | null }>(sql`
      select max(width) as width, string_agg(vector, '' order by position) as vectors
      from unnest(${column("int", positions)}) as position, lateral (
        select width, substring(vectors from position % ${BLOCK_ROWS} * width + 1 for width) as vector
        from embedding_blocks where set_id = ${set.id} and block = position / ${BLOCK_ROWS} limit 1
      ) as stored`),
  );
  if (vectors?.length !== positions.length * width) throw lost();
  return { width, values: signed(vectors) };
}

export async function embeddingsAt(found: FoundCuration, positions: number[]): Promise<PackedRows> {
  let all: PackedRows | undefined;
  for (let from = 0; from < positions.length; from += BLOCK_ROWS) {
    const { width, values } = await pageAt(found, positions.slice(from, from + BLOCK_ROWS));
    all ??= { width, values: new Int8Array(positions.length * width) };
    all.values.set(values, from * width);
  }
  if (!all) throw lost();
  return all;
}

/** Every row's vector, in order, a page at a time. */
export async function* readEmbeddings(found: FoundCuration): AsyncGenerator<PackedRows> {
  const count = blockCount(found);
  for (let from = 0; from < count; from += BLOCKS_A_PAGE) {
    const length = Math.min(BLOCKS_A_PAGE, count - from);
    const blocks = await db()
      .select()
      .from(embeddingBlocks)
      .where(and(ofSet(found), between(embeddingBlocks.block, from, from + length - 1)))
      .orderBy(asc(embeddingBlocks.block));
    if (blocks.length < length) throw lost();
    yield { width: only(blocks).width, values: signed(Buffer.concat(blocks.map(({ vectors }) => vectors))) };
  }
}
