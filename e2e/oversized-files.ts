import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { CompressionType, setCompressionCodec, tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { unzipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { workbookOf, zipOf } from "./data-files";

export const MB = 2 ** 20;

/** Gzip members may follow each other, so that a long text costs one megabyte's compression. */
export const gzipOf = (start, filler, megabytes) =>
  Buffer.concat([gzipSync(start), ...Array(megabytes).fill(gzipSync(Buffer.alloc(MB, filler)))]);

/** A zip whose directory gives `name` this size. The padding keeps the whole within the ratio of expansion. */
export function zipDeclaring(files, name, size, padding = 0) {
  const zip = Buffer.from(zipOf({ ...files, "padding.bin": randomBytes(padding) }));
  zip.writeUInt32LE(size, zip.lastIndexOf(name) - 22);
  return zip;
}

/** The directory of a zip64 file with this many empty entries. */
export function zipOfMany(count) {
  const entry = Buffer.alloc(47, "PK\x01\x02").fill(0, 4, 46);
  entry.writeUInt16LE(1, 28);
  const directory = Buffer.concat([Buffer.from("PK\x03\x04"), ...Array(count).fill(entry)]);
  const end = Buffer.alloc(98).fill(0xff, 84, 96);
  for (const [text, at] of [
    ["PK\x06\x06", 0],
    ["PK\x06\x07", 56],
    ["PK\x05\x06", 76],
  ])
    end.write(text, at);
  const numbers = {
    4: 44,
    24: count,
    32: count,
    40: count * entry.length,
    48: 4,
    64: directory.length,
    72: 1,
  };
  for (const [at, number] of Object.entries(numbers)) end.writeUInt32LE(number, Number(at));
  return Buffer.concat([directory, end]);
}

export const workbookParts = (parts = {}) => ({ ...unzipSync(workbookOf({ Sheet: [["text"]] })), ...parts });

/** A workbook whose every cell is the one shared string. */
export const workbookRepeating = (text, rows, columns) =>
  zipOf(
    workbookParts({
      "xl/sharedStrings.xml": `<sst><si><t>${text}</t></si></sst>`,
      "xl/worksheets/s0.xml": `<sheetData>${`<row>${'<c t="s"><v>0</v></c>'.repeat(columns)}</row>`.repeat(rows)}</sheetData>`,
    }),
  );

export const parquetOf = (data) =>
  Buffer.from(
    parquetWriteBuffer({ columnData: [{ name: "text", data, type: "STRING" }], statistics: false }),
  );

function zigzag(number) {
  const bytes = [];
  for (let rest = 2 * number; rest > 0; rest = Math.floor(rest / 128))
    bytes.push((rest % 128) + (rest >= 128 ? 128 : 0));
  return bytes;
}

/** A Parquet file whose first page has this header, in Thrift's compact form. */
export function parquetDeclaring({ bytes = 100, values = 1 }) {
  const file = parquetOf([randomBytes(100).toString("hex")]);
  const sizes = [0x15, 0, 0x15, ...zigzag(bytes), 0x15, ...zigzag(100)];
  file.set([...sizes, 0x2c, 0x15, ...zigzag(values), 0x15, 0, 0x15, 6, 0x15, 6, 0, 0], 4);
  return file;
}

/** An Arrow file whose compressed column says that it unpacks to this size. */
export function arrowDeclaring(bytes) {
  const codec = CompressionType.ZSTD;
  setCompressionCodec(codec, { encode: (whole) => whole.subarray(0, 8), decode: (part) => part });
  const values = new Float64Array(1001);
  const file = Buffer.from(tableToIPC(tableFromArrays({ values }), { format: "stream", codec }));
  const stated = Buffer.from(new Uint32Array([values.byteLength, 0]).buffer);
  for (let at = file.indexOf(stated); at >= 0; at = file.indexOf(stated)) file.writeUInt32LE(bytes, at);
  return file;
}

/** Nine lines that stand for a billion values. */
export const ALIASES = Array.from(
  { length: 9 },
  (_, n) => `a${n}: &a${n} [${Array(10).fill(n ? `*a${n - 1}` : "x")}]`,
).join("\n");
