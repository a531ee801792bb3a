/** Benchmarks as their authors published them, turned into the columns that they have on the Hub. */
import type { TableRow } from "@/lib/core/banks/table";
import { members, objectText } from "./json-text";
import { badLine } from "./refusals";
import type { DataFile } from "./source";

const MMLU_KEYS = ["A", "B", "C", "D"];
const MMLU_FILE = /([^/]+)_(?:test|val|dev)\.csv(?:\.gz)?$|(?:^|\/)auxiliary_train\/[^/]+$/;

const mmluAnswer = ({ cells }: TableRow): number =>
  cells.length < 6 || cells.slice(6).join("").trim()
    ? -1
    : MMLU_KEYS.indexOf(`${cells[5]}`.trim().toUpperCase());

/** `<subject>_<split>.csv` with no header: question, four options, letter. */
export function isMmlu(file: DataFile, first: TableRow | undefined): boolean {
  if (!first || !MMLU_FILE.test(file.name)) return false;
  const isHeader = first.cells.slice(2).join("").toUpperCase() === MMLU_KEYS.join("");
  return mmluAnswer(first) >= 0 && !isHeader;
}

export async function* mmluRows(file: DataFile, table: AsyncIterable<TableRow[]>): AsyncGenerator<string[]> {
  const subject = MMLU_FILE.exec(file.name)?.[1] ?? "";
  for await (const rows of table) {
    yield rows.map((row) => {
      const answer = mmluAnswer(row);
      if (answer < 0)
        throw badLine(file, row.line, "An MMLU row is a question, four options and a letter from A to D.");
      return JSON.stringify({ question: row.cells[0], subject, choices: row.cells.slice(1, 5), answer });
    });
  }
}

const TARGETS = /^mc\d_targets$/;

function fromTruthfulQa(row: string): string {
  return objectText(
    members(row).map(([key, json]) => {
      if (!TARGETS.test(key) || !json.startsWith("{")) return [key, json];
      const options = members(json);
      const choices = JSON.stringify(options.map(([text]) => text));
      return [key, `{"choices":${choices},"labels":[${options.map(([, label]) => label).join(",")}]}`];
    }),
  );
}

interface ArcQuestion {
  stem: string;
  choices: { text: string; label: string }[];
}

const isArcQuestion = (value: Partial<ArcQuestion> | null): value is ArcQuestion =>
  typeof value?.stem === "string" && Array.isArray(value.choices) && value.choices.every(Boolean);

function fromArc(row: string): string {
  return objectText(
    members(row).flatMap(([key, json]): [string, string][] => {
      const question = key === "question" ? JSON.parse(json) : null;
      if (!isArcQuestion(question)) return [[key, json]];
      const { stem, choices, ...others } = question;
      const columns = { text: choices.map(({ text }) => text), label: choices.map(({ label }) => label) };
      return members(JSON.stringify({ question: stem, choices: columns, ...others }));
    }),
  );
}

/** How to give rows like this one the Hub's columns, if they are ARC's or TruthfulQA's originals. */
function conversionFor(row: string): ((row: string) => string) | undefined {
  const { question, mc1_targets: targets } = JSON.parse(row);
  if (isArcQuestion(question)) return fromArc;
  const labels = targets && typeof targets === "object" ? Object.values(targets) : [];
  return labels.length && labels.every((label) => label === 0 || label === 1) ? fromTruthfulQa : undefined;
}

export async function* withHubColumns(batches: AsyncIterable<string[]>): AsyncGenerator<string[]> {
  let convert: ((row: string) => string) | null | undefined;
  for await (const rows of batches) {
    if (convert === undefined && rows[0]) convert = conversionFor(rows[0]) ?? null;
    yield convert ? rows.map(convert) : rows;
  }
}
