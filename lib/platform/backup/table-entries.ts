import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { type Entry, entryOf } from "./archive";
import type { Transaction } from "./catalogue";
import type { Table } from "./manifest";

const PART_BYTES = 4 * 2 ** 20;
const PARTS_AT_ONCE = 3;

const gzip = promisify(zlib.gzip);
const gunzip = promisify(zlib.gunzip);
const CHUNKS = { chunkSize: 2 ** 20 };

export const tableOf = (entry: Entry) => entry.name.match(/^tables\/(.+)\/\d+\.gz$/)?.[1];

/** Whole rows in COPY's text format. A tar entry must know its size, so a table goes in parts. */
async function* parts(tx: Transaction, { name, columns }: Table): AsyncGenerator<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const rows of await tx`copy public.${tx(name)} (${tx(columns)}) to stdout`.readable()) {
    held.push(rows);
    size += rows.length;
    if (size < PART_BYTES) continue;
    yield Buffer.concat(held.splice(0));
    size = 0;
  }
  if (size > 0) yield Buffer.concat(held);
}

/** Parts are compressed on other threads while the next ones are read. */
export async function* tableEntries(tx: Transaction, table: Table): AsyncGenerator<Entry> {
  const compressing: Promise<Entry>[] = [];
  let number = 0;
  for await (const part of parts(tx, table)) {
    const name = `tables/${table.name}/${String(++number).padStart(6, "0")}.gz`;
    compressing.push(gzip(part, { level: 1, ...CHUNKS }).then((bytes) => entryOf(name, bytes)));
    yield* compressing.splice(0, compressing.length - PARTS_AT_ONCE);
  }
  yield* compressing;
}

export const unpackPart = async ({ content }: Entry) =>
  gunzip(await buffer(content as AsyncIterable<Buffer>), CHUNKS);

export async function storePart(tx: Transaction, { name, columns }: Table, rows: Buffer): Promise<void> {
  await pipeline([rows], await tx`copy public.${tx(name)} (${tx(columns)}) from stdin`.writable());
}
