import type { ColumnMetaData, Compressors, DecodedArray, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import type { AsyncPages, ColumnDecoder, PageHeader } from "hyparquet/src/types.js";
import { Refusal } from "@/lib/core/errors";
import type { OpenFile } from "./bytes";
import { LIMITS } from "./limits";
import { type ValueWriter, valueWriter } from "./parquet-values";
import { tooLarge } from "./refusals";

type Levels = Uint8Array | Uint32Array;

interface Page {
  /** JSON text, or null. */
  values: (string | null)[];
  definitions: Levels;
  repetitions: Levels;
  /** A row of a list column can begin on one page and end on the next. */
  firstRow: number;
  lastRow: number;
}

const NO_LEVELS = new Uint8Array();
const readerOf = (bytes: Buffer) => ({ view: new DataView(bytes.buffer, 0, bytes.length), offset: 0 });

function joined(levels: Levels[]): Levels {
  if (levels.length === 1) return levels[0] as Levels;
  const all = new Uint8Array(levels.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of levels) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/**
 * One column of one row group, decoded a page at a time. hyparquet's readers hold a whole row group,
 * and pyarrow puts a million rows in one.
 */
export class ColumnPages {
  #position: number;
  #valuesLeft: number;
  #rows = 0;
  #pages: Page[] = [];
  #dictionary: DecodedArray | undefined;
  readonly #decoder: ColumnDecoder;
  readonly #write: ValueWriter;

  constructor(
    private readonly file: OpenFile,
    column: ColumnMetaData,
    schemaPath: SchemaTree[],
    compressors: Compressors,
  ) {
    const { element } = schemaPath.at(-1) as SchemaTree;
    this.#position = Number(column.dictionary_page_offset || column.data_page_offset);
    this.#valuesLeft = Number(column.num_values);
    this.#write = valueWriter(element);
    // With no annotations, and INT96 called something else, values come back as they are stored.
    const stored = { name: element.name, type_length: element.type_length };
    const { type, codec, path_in_schema: pathInSchema } = column;
    this.#decoder = {
      pathInSchema,
      type,
      codec,
      element: stored,
      schemaPath,
      compressors,
      parsers: DEFAULT_PARSERS,
    };
  }

  /** The pages that hold the rows from `start` up to `end`. Earlier pages are let go. */
  covering(start: number, end: number): AsyncPages {
    while (this.#rows <= end && this.#valuesLeft > 0) this.#readPage();
    if (this.#rows < end) throw new Error("A column has fewer rows than its row group");
    const pages = this.#pages.filter((page) => page.lastRow >= start);
    this.#pages = pages;
    return {
      skipped: pages[0]?.firstRow ?? 0,
      data: pages.map((page) => page.values),
      definitionLevels: joined(pages.map((page) => page.definitions)),
      repetitionLevels: joined(pages.map((page) => page.repetitions)),
    };
  }

  /** A header does not state its own length, and its statistics can make it long. */
  #readHeader(): PageHeader {
    for (let length = 16_384; ; length *= 16) {
      const reader = readerOf(this.file.read(this.#position, length));
      const wasAll = reader.view.byteLength < length || length > LIMITS.row;
      try {
        const header = parquetHeader(reader);
        if (reader.offset >= length && !wasAll) continue;
        this.#position += reader.offset;
        return header;
      } catch (error) {
        if (wasAll) throw error;
      }
    }
  }

  #readPage(): void {
    const header = this.#readHeader();
    const declared = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
    // A run of equal values takes a few bytes, however long it is.
    if (declared > LIMITS.pageValues) {
      const problem = "A page of this Parquet file holds over 16 million values.";
      throw new Refusal("too_large", `${problem} Write it again with smaller row groups.`);
    }
    if (header.uncompressed_page_size > LIMITS.block) {
      throw tooLarge("A page of this Parquet file", LIMITS.block, "Write it again with smaller pages.");
    }
    if (!(header.compressed_page_size >= 0)) throw new Error("A page has no size");
    const bytes = this.file.read(this.#position, header.compressed_page_size);
    this.#position += header.compressed_page_size;
    if (declared > this.#valuesLeft) throw new Error("A page has more values than its column");
    const page = readPage(readerOf(bytes), header, this.#decoder, this.#dictionary, 0);
    // Values from the dictionary are text already.
    const values = Array.from(page.data ?? [], (value) => {
      if (value === undefined) throw new Error("A page is missing a value");
      return value === null || typeof value === "string" ? value : this.#write(value as never);
    });
    if (header.type === "DICTIONARY_PAGE") {
      this.#dictionary = values;
      return;
    }
    const { definitionLevels: definitions = NO_LEVELS, repetitionLevels: repetitions = NO_LEVELS } = page;
    const count = definitions.length || values.length;
    const firstRow = repetitions[0] ? this.#rows - 1 : this.#rows;
    this.#rows += count;
    for (const level of repetitions) if (level) this.#rows--;
    this.#valuesLeft -= count;
    this.#pages.push({ values, definitions, repetitions, firstRow, lastRow: this.#rows - 1 });
  }
}
