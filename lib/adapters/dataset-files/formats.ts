import { firstOf, mapBatches } from "./batches";
import { readBytes } from "./bytes";
import { badFile } from "./refusals";
import type { DataFile } from "./source";

export type FileFormat = "parquet" | "arrow" | "json" | "delimited" | "xlsx" | "docx" | "zip" | "text";

const BY_EXTENSION = new Map<string, FileFormat>([
  ["parquet", "parquet"],
  ["arrow", "arrow"],
  ["feather", "arrow"],
  ["json", "json"],
  ["jsonl", "json"],
  ["ndjson", "json"],
  ["csv", "delimited"],
  ["tsv", "delimited"],
  ["xlsx", "xlsx"],
  ["xlsm", "xlsx"],
]);

export const WORD_BODY = /^word\/document\d?\.xml$/;

/** How files begin that cannot be read, and what to do about each. */
const UNREADABLE: [start: RegExp, problem: string][] = [
  [/^version https:\/\/git-lfs/, "is a Git LFS pointer, not the data. Run `git lfs pull` in the clone."],
  [
    /^\xD0\xCF.\xE0\xA1\xB1/,
    "is in an old Office format, or has a password. Save it as .xlsx or .docx without one.",
  ],
  [/^%PDF-/, "is a PDF, which does not keep an exam's structure. Save the exam as Word or plain text."],
  [/^\{\\rtf/, "is Rich Text. Save it as .docx or plain text."],
  [/^PK.{28}mimetypeapplication\/vnd\.oasis/s, "is an OpenDocument file. Save it as .xlsx or .docx."],
  [
    /^(?:\x28\xB5\x2F\xFD|BZh\d1AY|\xFD7zXZ|7z\xBC\xAF|Rar!|.{257}ustar)/s,
    "is an archive that is not zip or gzip. Unpack it first.",
  ],
  [
    /^(?:\x89PNG|\xFF\xD8\xFF|GIF8[79]a|\x7FELF|SQLite format 3)/,
    "is not a dataset or an exam. Choose another file.",
  ],
  [/^\s*<(?:!doctype html|html)/i, "is a web page, not data. Download the file itself."],
];

/** The format of a data file, going by its name alone. */
export function formatByName(name: string): FileFormat | undefined {
  return BY_EXTENSION.get(/\.(\w+)(?:\.gz)?$/.exec(name.toLowerCase())?.[1] ?? "");
}

async function zipFormat(file: DataFile): Promise<FileFormat> {
  const { partNames } = await import("./zip");
  const names = await partNames(file);
  if (names.includes("xl/workbook.xml")) return "xlsx";
  return names.some((name) => WORD_BODY.test(name)) ? "docx" : "zip";
}

/** The content decides where it can, because uploads and cached files lose or change their names. */
export async function formatOf(file: DataFile): Promise<FileFormat> {
  const pieces = readBytes({ ...file, onRead: undefined });
  const [start = ""] = await firstOf(
    mapBatches(pieces, (bytes) => [bytes.toString("latin1", 0, 512)]),
    1,
  );
  if (start.startsWith("PAR1")) return "parquet";
  if (/^(?:ARROW1|\xFF{4})/.test(start)) return "arrow";
  const problem = UNREADABLE.find(([pattern]) => pattern.test(start))?.[1];
  if (problem) throw badFile(file, problem);
  if (start.startsWith("PK\x03\x04") || start.startsWith("PK\x05\x06")) return zipFormat(file);
  return formatByName(file.name) ?? (/^(?:\xEF\xBB\xBF)?\s*(?:\[\s*)?\{\s*"/.test(start) ? "json" : "text");
}
