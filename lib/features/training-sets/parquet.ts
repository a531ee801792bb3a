import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { ExampleKind, TrainingRow } from "@/lib/core/training-data/example";

const text = (name: string): SchemaElement => ({
  name,
  type: "BYTE_ARRAY",
  converted_type: "UTF8",
  repetition_type: "OPTIONAL",
});

const turn = (name: string): SchemaElement[] => [
  { name, repetition_type: "OPTIONAL", num_children: 2 },
  text("role"),
  text("content"),
];

const SCHEMAS = {
  text: [text("text")],
  messages: [
    { name: "messages", converted_type: "LIST", repetition_type: "OPTIONAL", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...turn("element"),
  ],
  chosen: turn("chosen"),
  rejected: turn("rejected"),
  source: [text("source")],
  document: [text("document")],
  row: [{ name: "row", type: "INT32", repetition_type: "OPTIONAL" }],
} satisfies Record<string, SchemaElement[]>;

const COLUMNS = {
  text: ["text"],
  chat: ["messages"],
  preference: ["messages", "chosen", "rejected"],
} as const;

/** A Parquet file of the rows and their origins, with a row group for each batch. */
export async function* parquetOf(kind: ExampleKind, batches: AsyncIterable<TrainingRow[]>) {
  const names = [...COLUMNS[kind], "source", "document", "row"] as const;
  const schema = [
    { name: "root", num_children: names.length },
    ...names.flatMap<SchemaElement>((name) => SCHEMAS[name]),
  ];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema, statistics: false });
  function written(): Uint8Array {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  }
  for await (const rows of batches) {
    const flat: Record<string, unknown>[] = rows.map((row) => ({ ...row, ...row.origin }));
    const columnData = names.map((name) => ({ name, data: flat.map((row) => row[name] ?? null) }));
    await parquet.write({ columnData, rowGroupSize: rows.length });
    yield written();
  }
  await parquet.finish();
  yield written();
}
