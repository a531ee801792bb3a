import { brotliDecompressSync, gunzipSync } from "node:zlib";
import {
  type FileMetaData,
  parquetMetadataAsync,
  parquetSchema,
  type RowGroup,
  type SchemaTree,
} from "hyparquet";
import { assembleColumn } from "hyparquet/src/assemble.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getSchemaPath, isFlatColumn } from "hyparquet/src/schema.js";
import type { AsyncPages, Compressors } from "hyparquet/src/types.js";
import { compressors, decompressLz4Raw } from "hyparquet-compressors";
import { writeBatches } from "./batches";
import { OpenFile, pause } from "./bytes";
import { ColumnPages } from "./parquet-column";
import { badFile, damaged } from "./refusals";
import type { DataFile } from "./source";
import { loadZstd, unpackZstd } from "./zstd";

const BATCH_ROWS = 1000;
const BATCH_BYTES = 1024 * 1024;
const CODECS: Compressors = {
  ...compressors,
  // The library's decoder fails on the empty page of a column that is all null.
  LZ4_RAW: (input, length) => (length ? decompressLz4Raw(input, length) : new Uint8Array()),
  GZIP: (input, length) => new Uint8Array(gunzipSync(input, { maxOutputLength: Math.max(1, length) })),
  BROTLI: (input, length) =>
    new Uint8Array(brotliDecompressSync(input, { maxOutputLength: Math.max(1, length) })),
  ZSTD: unpackZstd,
};

/** Leaves are JSON text already, and so is any key that begins with a quotation mark. */
function nestedText(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "null";
  if (Array.isArray(value)) return `[${value.map(nestedText).join(",")}]`;
  const fields = Object.entries(value).map(
    ([key, field]) => `${key.startsWith('"') ? key : JSON.stringify(key)}:${nestedText(field)}`,
  );
  return `{${fields.join(",")}}`;
}

/** Quotes the field names that a JavaScript object would reorder or swallow. */
function withSafeNames(node: SchemaTree): SchemaTree {
  const { name } = node.element;
  const element = /^(?:\d+$|__proto__$|")/.test(name)
    ? { ...node.element, name: JSON.stringify(name) }
    : node.element;
  return { ...node, element, children: node.children.map(withSafeNames) };
}

function flatValues({ data, skipped }: AsyncPages, start: number, end: number): unknown[] {
  let first = skipped;
  return data.flatMap((page) => {
    const offset = first;
    first += page.length;
    return (page as unknown[]).slice(Math.max(0, start - offset), Math.max(0, end - offset));
  });
}

function* groupRows(opened: OpenFile, metadata: FileMetaData, group: RowGroup): Generator<string[]> {
  const root = parquetSchema(metadata);
  const leaves = group.columns.map(({ meta_data: column }) => {
    if (!column) throw new Error("A column has no metadata");
    const path = column.path_in_schema;
    return { path, pages: new ColumnPages(opened, column, getSchemaPath(metadata.schema, path), CODECS) };
  });
  const total = leaves.length ? Number(group.num_rows) : 0;
  const step = Math.ceil(Math.min(BATCH_ROWS, (BATCH_BYTES * total) / Number(group.total_byte_size || 1)));
  for (let start = 0; start < total; start += step) {
    const end = Math.min(total, start + step);
    const pages = new Map(leaves.map((leaf) => [leaf.path.join("."), leaf.pages.covering(start, end)]));
    const rows = new Array<string>(end - start).fill("{");
    for (const [index, field] of root.children.entries()) {
      const key = `${index ? "," : ""}${JSON.stringify(field.element.name)}:`;
      const values = isFlatColumn([root, field])
        ? flatValues(pages.get(field.element.name) as AsyncPages, start, end)
        : assembleColumn(withSafeNames(field), pages, DEFAULT_PARSERS, start, end);
      for (let row = 0; row < rows.length; row++) rows[row] += key + nestedText(values[row]);
    }
    yield* writeBatches(rows.length, (row) => `${rows[row]}}`);
  }
}

export async function* readParquet(file: DataFile): AsyncGenerator<string[]> {
  const opened = new OpenFile(file);
  try {
    const slice = (start: number, end = opened.size) => opened.read(start, end - start).buffer;
    const metadata = await parquetMetadataAsync({ byteLength: opened.size, slice }, { geoparquet: false });
    const variant = metadata.schema.find((element) => element.logical_type?.type === "VARIANT");
    if (variant)
      throw badFile(file, `has a Variant column, ${variant.name}. Write that column as JSON text.`);
    let done = 0;
    for (const group of metadata.row_groups) {
      if (group.columns.some(({ meta_data: column }) => column?.codec === "ZSTD")) await loadZstd();
      for (const rows of groupRows(opened, metadata, group)) {
        yield rows;
        done += rows.length;
        await pause(file, Math.round((opened.size * done) / Number(metadata.num_rows)));
      }
    }
  } catch (error) {
    throw damaged(file, "Parquet", error);
  } finally {
    opened.close();
  }
}
