import { CompressionType, type DataType, setCompressionCodec, Type, tableFromIPC } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import { messageOf } from "@/lib/core/errors";
import { OpenFile, pause } from "./bytes";
import { floatText } from "./json-text";
import { LIMITS } from "./limits";
import { badFile, damaged, tooLarge } from "./refusals";
import type { DataFile } from "./source";
import { bytesText, dateText, decimalText, timestampText, timeText } from "./typed-values";

const BATCH_ROWS = 1000;
const RECORD_BATCH = 3;
const EXACT = { useBigInt: true, useDecimalInt: true, useBigIntTimestamp: true };

// The copy aligns the bytes, which typed arrays need.
setCompressionCodec(CompressionType.ZSTD, {
  decode: (bytes) => new Uint8Array(decompressZstd(bytes)),
  encode: (bytes) => bytes,
});

type Writer = (value: never) => string;
const orNull = (write: Writer) => (value: unknown) =>
  value === null || value === undefined ? "null" : write(value as never);

function writerFor(type: DataType): (value: unknown) => string {
  return orNull(presentWriter(type));
}

function presentWriter(type: DataType): Writer {
  switch (type.typeId) {
    case Type.Dictionary:
      return writerFor(type.dictionary);
    case Type.Float:
      return floatText;
    case Type.Decimal:
      return (value: bigint | number) => decimalText(BigInt(value), type.scale);
    case Type.Date:
      return dateText;
    case Type.Time:
      return (ticks: bigint | number) => timeText(BigInt(ticks), 1000n ** BigInt(type.unit));
    case Type.Timestamp:
      return (ticks: bigint) => timestampText(ticks, 1000n ** BigInt(type.unit), Boolean(type.timezone));
    case Type.List:
    case Type.LargeList:
    case Type.FixedSizeList:
    case Type.ListView:
    case Type.LargeListView: {
      const item = writerFor(type.children[0].type);
      return (items: unknown[]) => `[${Array.from(items, item).join(",")}]`;
    }
    case Type.Struct: {
      const fields = type.children.map(({ name, type }) => ({
        name,
        key: JSON.stringify(name),
        write: writerFor(type),
      }));
      return (value: Record<string, unknown>) =>
        `{${fields.map((f) => `${f.key}:${f.write(value[f.name])}`).join(",")}}`;
    }
    case Type.Map: {
      const [, values] = (type.children[0].type as DataType & { children: [unknown, { type: DataType }] })
        .children;
      const write = writerFor(values.type);
      return (entries: [unknown, unknown][]) =>
        `{${entries.map(([key, value]) => `${JSON.stringify(String(key))}:${write(value)}`).join(",")}}`;
    }
    default:
      return (value: unknown) => {
        if (value instanceof Uint8Array) return bytesText(value);
        return typeof value === "bigint" ? String(value) : JSON.stringify(value);
      };
  }
}

/** Cuts the file into its messages, so that only one batch is in memory. flechette reads whole files only. */
function* messages(opened: OpenFile): Generator<{ type: number; bytes: Buffer; end: number }> {
  let position = opened.read(0, 6).toString() === "ARROW1" ? 8 : 0;
  while (position < opened.size) {
    const frame = opened.read(position, 8);
    const prefix = frame.readInt32LE(0) === -1 ? 8 : 4;
    const headLength = frame.readUInt32LE(prefix - 4);
    if (headLength === 0) return;
    // The head is a FlatBuffers table: slot 6 holds the message's type, slot 10 its body's length.
    const head = opened.read(position + prefix, Math.min(headLength, LIMITS.row));
    const table = head.readUInt32LE(0);
    const slots = table - head.readInt32LE(table);
    const offset = (slot: number) => (slot < head.readUInt16LE(slots) ? head.readUInt16LE(slots + slot) : 0);
    const length = prefix + headLength + (offset(10) ? Number(head.readBigUInt64LE(table + offset(10))) : 0);
    if (position + length > opened.size) throw new Error("The file ends inside a message");
    if (length > LIMITS.block)
      throw tooLarge("A batch of this Arrow file", LIMITS.block, "Write it in smaller batches.");
    yield {
      type: head.readUInt8(table + offset(6)),
      bytes: opened.read(position, length),
      end: position + length,
    };
    position += length;
  }
}

export async function* readArrow(file: DataFile): AsyncGenerator<string[]> {
  const opened = new OpenFile(file);
  try {
    const schemaAndDictionaries: Buffer[] = [];
    for (const { type, bytes, end } of messages(opened)) {
      if (type !== RECORD_BATCH) {
        schemaAndDictionaries.push(bytes);
        continue;
      }
      const table = tableFromIPC([...schemaAndDictionaries, bytes], EXACT);
      const columns = table.schema.fields.map(({ name, type }, index) => {
        return { key: `${JSON.stringify(name)}:`, write: writerFor(type), values: table.getChildAt(index) };
      });
      for (let start = 0; start < table.numRows; start += BATCH_ROWS) {
        yield Array.from({ length: Math.min(BATCH_ROWS, table.numRows - start) }, (_, row) => {
          return `{${columns.map(({ key, write, values }) => key + write(values.at(start + row))).join(",")}}`;
        });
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
