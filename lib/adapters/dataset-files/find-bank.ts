import type { Entry, ParsedBank } from "@/lib/core/banks/draft";
import type { BankFormat, BankOptions } from "@/lib/core/banks/options";
import { entryReader, recogniseTable } from "@/lib/core/banks/recognise-table";
import type { BankSource } from "./bank-source";
import { firstOf, mapBatches } from "./batches";
import type { FileFormat } from "./formats";
import { type JsonRow, readJson } from "./json";
import { jsonBank } from "./json-bank";
import { readRows } from "./read-rows";
import { badFile } from "./refusals";
import type { DataFile } from "./source";
import { delimitedBank, describeTable, workbookBank } from "./spreadsheet-bank";
import { readText, readWholeText } from "./text";

const BATCH_ROWS = 1000;
const isQuestion = (entry: Entry): boolean => !("reason" in entry);

function held(format: BankFormat, { entries, notes }: ParsedBank): BankSource {
  async function* batches(): AsyncGenerator<Entry[]> {
    for (let start = 0; start < entries.length; start += BATCH_ROWS)
      yield entries.slice(start, start + BATCH_ROWS);
  }
  return { format, columns: null, notes, isBank: true, entries: batches };
}

async function textBank(file: DataFile, options: BankOptions): Promise<BankSource> {
  const { beginsXml, parseText } = await import("@/lib/core/banks/parse-text");
  const [start = ""] = await firstOf(
    mapBatches(readText(file), (text) => [text]),
    1,
  );
  // Excel saves "Text (Tab delimited)" as .txt. XML on one line would be one enormous row.
  const table = options.format || beginsXml(start) ? undefined : await delimitedBank(file, options);
  if (table?.isBank && table.columns?.question && !table.columns.question.startsWith("column ")) return table;
  const { format, ...parsed } = parseText(await readWholeText(file), options.format);
  if (parsed.entries.some(isQuestion)) return held(format, parsed);
  if (table?.isBank || (table && options.questionColumn)) return table;
  if (parsed.entries.length > 1 || format !== "text" || parsed.notes.length) return held(format, parsed);
  throw badFile(
    file,
    "holds no multiple-choice questions. Each needs its text, options labelled A, B, … on their own lines, and a key.",
  );
}

async function wordBank(file: DataFile, options: BankOptions): Promise<BankSource> {
  const [{ readWord }, { parseTextExam }, { parseText }] = await Promise.all([
    import("./word"),
    import("@/lib/core/banks/text-exam"),
    import("@/lib/core/banks/parse-text"),
  ]);
  const { lines, emphasised, tableRows } = await readWord(file);
  if (options.format === "gift") return held("gift", parseText(lines.join("\n"), "gift"));
  const table = recogniseTable(tableRows, options);
  const exam = parseTextExam(lines, emphasised);
  const entries = table?.isBank ? entryReader(table)(tableRows) : [];
  const isTable =
    table?.isBank && entries.filter(isQuestion).length >= exam.entries.filter(isQuestion).length;
  if (!table || !isTable) return held("word", exam);
  return { ...held("word", { entries, notes: [] }), ...describeTable(table), format: "word" };
}

async function* typedRows(file: DataFile): AsyncGenerator<JsonRow[]> {
  let line = 0;
  for await (const rows of readRows(file))
    yield rows.map((text) => ({ line: ++line, text, value: JSON.parse(text) }));
}

/** Tries a file as a question bank. Undefined if it has no rows at all. */
export async function findBank(
  file: DataFile,
  stored: FileFormat,
  options: BankOptions,
): Promise<BankSource | undefined> {
  if (stored === "xlsx") return workbookBank(file, options);
  if (stored === "docx") return wordBank(file, options);
  if (stored === "parquet" || stored === "arrow" || stored === "zip")
    return jsonBank(file, options, typedRows);
  const format = options.format ?? { json: "json", delimited: "spreadsheet", text: "text" }[stored];
  if (format === "json") return jsonBank(file, options, readJson);
  return format === "spreadsheet" ? delimitedBank(file, options) : textBank(file, options);
}
