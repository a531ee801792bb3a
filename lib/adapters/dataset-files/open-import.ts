import { rowText } from "@/lib/core/banks/draft";
import { readingsOf } from "@/lib/core/banks/key-readings";
import { answerOf, KeyTally } from "@/lib/core/banks/key-tally";
import type { BankOptions } from "@/lib/core/banks/options";
import type { BankQuestion, BankReading, BankReport } from "@/lib/core/banks/report";
import { Refusal } from "@/lib/core/errors";
import type { BankSource } from "./bank-source";
import { mapBatches } from "./batches";
import { formatOf } from "./formats";
import { datasetOf, readEach, rowOptionsFor, withLayout } from "./open-dataset";
import { readRows } from "./read-rows";
import { badFile, listed } from "./refusals";
import type { DataFile, DatasetSource, Layout, OpenedDataset, OpenOptions } from "./source";

export type ImportOptions = BankOptions & OpenOptions & { as?: "bank" | "rows" };

export interface OpenedImport extends OpenedDataset {
  /** Null for a general dataset. While its `question` is open, `rows()` refuses with that question. */
  bank: BankReport | null;
}

/** The refusal for a command line, which cannot ask. Its details hold the question. */
export function unanswered(question: BankQuestion): Refusal {
  const columns = question.option.includes("Column")
    ? ` The columns are: ${listed(
        question.choices.map(({ label }) => label),
        40,
      )}.`
    : "";
  return new Refusal("invalid", `${question.message} Say which with ${question.flag}.${columns}`, {
    details: { field: question.option, question },
  });
}

async function bankIn(layout: Layout, options: ImportOptions): Promise<[DataFile, BankSource] | undefined> {
  const { as, format, questionColumn, optionColumns, answerColumn, keyBase, keyKind, signal } = options;
  if (as === "rows") return undefined;
  const insisted =
    (as ?? format ?? questionColumn ?? optionColumns ?? answerColumn ?? keyBase ?? keyKind) !== undefined;
  const [only, ...others] = [...layout.splits.values()].flat();
  if (!only || others.length) {
    if (insisted) throw new Refusal("invalid", "A question bank is one file. Import each file in turn.");
    return undefined;
  }
  const file = { ...only, signal };
  const stored = await formatOf(file);
  if (!insisted && (!layout.singleSplit || stored === "parquet" || stored === "arrow")) return undefined;
  const bank = await (await import("./find-bank")).findBank(file, stored, options);
  if (!bank && insisted)
    throw badFile(file, "has no rows that can be read. Check that it is the right file.");
  return bank && (insisted || bank.isBank) ? [file, bank] : undefined;
}

/**
 * Opens a source as a question bank if it is one, and as a general dataset otherwise. A bank is read
 * through once here, to settle its keys and list the rows that cannot be used.
 */
export function openImport(source: DatasetSource, options: ImportOptions = {}): Promise<OpenedImport> {
  return withLayout(source, options, async (layout, close): Promise<OpenedImport> => {
    const [file, bank] = (await bankIn(layout, options)) ?? [];
    if (!file || !bank) {
      const rowOptions = { ...rowOptionsFor(source), sheet: options.sheet };
      return { ...datasetOf(layout, options, close, (each) => readRows(each, rowOptions)), bank: null };
    }
    const tally = new KeyTally();
    for await (const entries of readEach(
      "Checking the questions",
      bank.question ? [] : [file],
      options,
      bank.entries,
    )) {
      for (const entry of entries) tally.add(entry);
    }
    const { style, count, skipped, notes, question = bank.question } = tally.settle(options);
    async function* read(watched: DataFile): AsyncGenerator<string[]> {
      if (question) throw unanswered(question);
      yield* mapBatches((bank as BankSource).entries(watched), (entries) =>
        entries.flatMap((entry) => {
          if ("reason" in entry) return [];
          const answer = answerOf(readingsOf(entry), style);
          return typeof answer === "number" ? rowText(entry, answer) : [];
        }),
      );
    }
    const { format, columns, sheets = [] } = bank;
    // A bank called "final test" or "training exam" is scored like any other.
    const asTest = { ...layout, splits: new Map([["test", [file]]]), singleSplit: true };
    return {
      ...datasetOf(asTest, options, close, read),
      bank: {
        format,
        columns,
        sheets,
        count,
        skipped,
        notes: [...bank.notes, ...notes],
        ...(question && { question }),
      },
    };
  });
}

/** A whole bank in memory. For one of any size, use `openImport`. */
export async function readBank(path: string, options: BankOptions & OpenOptions = {}): Promise<BankReading> {
  const { bank, splits, close } = await openImport({ kind: "path", path }, { ...options, as: "bank" });
  try {
    const reading: BankReading = { ...(bank as BankReport), rows: [] };
    for (const split of reading.question ? [] : splits) {
      for await (const rows of split.rows()) for (const row of rows) reading.rows.push(JSON.parse(row));
    }
    return reading;
  } finally {
    await close();
  }
}
