import { type Batch, CompressionType, setCompressionCodec, Type, tableFromIPC } from "@uwdata/flechette";
import { messageOf } from "@/lib/core/errors";
import { messages } from "./arrow-messages";
import { writerFor } from "./arrow-values";
import { writeBatches } from "./batches";
import { OpenFile, pause } from "./bytes";
import { LIMITS } from "./limits";
import { badFile, damaged, tooLarge } from "./refusals";
import type { DataFile } from "./source";
import { loadZstd, unpackZstd } from "./zstd";

const EXACT = { useBigInt: true, useDecimalInt: true, useBigIntTimestamp: true };

/** flechette has one codec for the process, but unpacks a batch in one synchronous call. */
function readBatch(parts: Buffer[]) {
  let unpacked = 0;
  setCompressionCodec(CompressionType.ZSTD, {
    decode(bytes, length) {
      unpacked += length;
      if (unpacked > LIMITS.block)
        throw tooLarge("A batch of this Arrow file", LIMITS.block, "Write it in smaller batches.");
      return unpackZstd(bytes, length);
    },
    encode: (bytes) => bytes,
  });
  return tableFromIPC(parts, EXACT);
}

const WITH_OFFSETS: number[] = [
  Type.List,
  Type.LargeList,
  Type.Map,
  Type.Utf8,
  Type.LargeUtf8,
  Type.Binary,
  Type.LargeBinary,
];

/** flechette trusts a batch's lengths, and a damaged one would have it build lists without end. */
function isSound({ type, length, offsets, values, children }: Batch<unknown>): boolean {
  if (children && !children.every(isSound)) return false;
  if (!length) return true;
  if (!WITH_OFFSETS.includes(type.typeId)) return !values || values.length * 8 >= length;
  const room = children?.[0]?.length ?? values.length;
  for (let at = 0; at < length; at++) {
    const [start, end] = [Number(offsets[at]), Number(offsets[at + 1])];
    if (!(start >= 0 && start <= end && end <= room)) return false;
  }
  return true;
}

export async function* readArrow(file: DataFile): AsyncGenerator<string[]> {
  await loadZstd();
  const opened = new OpenFile(file);
  try {
    const schemaAndDictionaries: Buffer[] = [];
    for (const { hasRows, bytes, end } of messages(opened)) {
      if (!hasRows) {
        schemaAndDictionaries.push(bytes);
        continue;
      }
      const table = readBatch([...schemaAndDictionaries, bytes]);
      const batches = table.children.flatMap((column) => column.data);
      if (!batches.every((batch) => batch.length === table.numRows && isSound(batch)))
        throw new Error("A batch's lengths disagree");
      const columns = table.schema.fields.map(({ name, type }, index) => {
        return { key: `${JSON.stringify(name)}:`, write: writerFor(type), values: table.getChildAt(index) };
      });
      const rowAt = (row: number) =>
        `{${columns.map(({ key, write, values }) => key + write(values.at(row))).join(",")}}`;
      for (const rows of writeBatches(table.numRows, rowAt)) {
        yield rows;
        await pause(file, end);
      }
    }
  } catch (error) {
    if (messageOf(error).includes("LZ4")) {
      throw badFile(file, "is compressed with LZ4. Write it with zstd, uncompressed, or as Parquet.", error);
    }
    throw damaged(file, "Arrow", error);
  } finally {
    opened.close();
  }
}
