import type { Entry } from "@/lib/core/banks/draft";
import type { BankOptions } from "@/lib/core/banks/options";
import { recogniseColumns } from "@/lib/core/banks/recognise-columns";
import { SAMPLE_ROWS } from "@/lib/core/banks/recognise-table";
import { entryOf, extraKey, type Mapping, otherColumns } from "@/lib/core/banks/table-entries";
import type { BankSource } from "./bank-source";
import { firstOf, mapBatches } from "./batches";
import { isObject, type JsonRow } from "./json";
import { members } from "./json-text";
import type { DataFile } from "./source";

type Fields = Record<string, unknown>;

/** An option that is an object gives its text, starred if it says that it is right. */
function optionText(option: unknown, withStar: boolean): string {
  if (!isObject(option)) return String(option ?? "");
  const star = withStar && (option.correct ?? option.is_correct ?? option.isCorrect) === true ? "*" : "";
  return star + String(option.text ?? option.option ?? option.answer ?? option.value ?? "");
}

/** A value as a spreadsheet's cell would hold it. Options may be a list, or an object keyed A, B, C. */
function cellText(value: unknown, withStars: boolean): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (Array.isArray(value)) return JSON.stringify(value.map((option) => optionText(option, withStars)));
  const options = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  const isLettered = options.every(
    ([label], place) => label.toUpperCase() === String.fromCharCode(65 + place),
  );
  return isLettered
    ? cellText(
        options.map(([, option]) => option),
        withStars,
      )
    : "";
}

function cellsOf(value: Fields, headers: string[], withStars: boolean): string[] {
  return headers.map((name) => (Object.hasOwn(value, name) ? cellText(value[name], withStars) : ""));
}

/** Rows that already have a bank's columns, or MMLU-Pro's, are left for their tasks as they are. */
function hasHubColumns(rows: Fields[]): boolean {
  const isPlace = ({ choices, answer }: Fields) =>
    Array.isArray(choices) &&
    choices.every((choice) => typeof choice === "string") &&
    typeof answer === "number" &&
    answer < choices.length;
  if (rows.every((row) => "answer_index" in row && "options" in row && "answer" in row)) return true;
  return (
    rows.every((row) => typeof row.question === "string" && isPlace(row)) &&
    rows.some((row) => row.answer === 0)
  );
}

function jsonReader(mapping: Mapping): (row: JsonRow) => Entry {
  const others = new Set(otherColumns(mapping));
  const used = new Set(mapping.headers.filter((_, column) => !others.has(column)));
  return (row) => {
    if ("problem" in row) return { line: row.line, reason: row.problem };
    const hasOthers = Object.keys(row.value).some((name) => !used.has(name));
    const extras = hasOthers
      ? members(row.text).map(([name, json]) => (used.has(name) ? "" : extraKey(name) + json))
      : [];
    const cells = cellsOf(row.value, mapping.headers, mapping.answer === undefined);
    return entryOf({ line: row.line, cells }, mapping, extras.join(""));
  };
}

export async function jsonBank(
  file: DataFile,
  options: BankOptions,
  read: (file: DataFile) => AsyncIterable<JsonRow[]>,
): Promise<BankSource | undefined> {
  const head = (await firstOf(read(file), SAMPLE_ROWS)).filter((row) => "value" in row);
  if (!head.length) return undefined;
  const headers = [...new Set(head.flatMap(({ value }) => Object.keys(value)))];
  const sample = head.map(({ line, value }) => ({ line, cells: cellsOf(value, headers, true) }));
  const { columns, notes, question, mapping, isBank } = recogniseColumns(headers, sample, options);
  const hasText = head.some(({ value }) => typeof value[columns.question ?? ""] === "string");
  const toEntry = mapping && jsonReader(mapping);
  return {
    format: "json",
    columns,
    notes,
    question,
    // JSON is as often a dataset with no keys, or with yes-or-no answers, as it is a bank.
    isBank:
      isBank &&
      hasText &&
      !!columns.options.length &&
      !!(mapping ?? columns.answer) &&
      !hasHubColumns(head.map(({ value }) => value)),
    entries: (watched) => mapBatches(read(watched), (rows) => (toEntry ? rows.map(toEntry) : [])),
  };
}
