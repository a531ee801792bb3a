import type { BankOptions } from "@/lib/core/banks/options";
import type { BankReport } from "@/lib/core/banks/report";
import { Refusal } from "@/lib/core/errors";
import { formatOf } from "./formats";
import { datasetOf, rowOptionsFor, withLayout } from "./open-dataset";
import { readRows } from "./read-rows";
import { badFile } from "./refusals";
import { type BankFile, settleBank } from "./settled-bank";
import type { DatasetSource, Layout, OpenedDataset, OpenOptions } from "./source";

export type ImportOptions = BankOptions & OpenOptions & { as?: "bank" | "rows" };

export interface OpenedImport extends OpenedDataset {
  /** Null for a general dataset. While its `question` is open, `rows()` refuses with that question. */
  bank: BankReport | null;
}

/** The layout's files, if every one is a question bank or the user says so. */
async function banksIn(layout: Layout, options: ImportOptions): Promise<BankFile[]> {
  const { as, format, questionColumn, optionColumns, answerColumn, keyBase, keyKind, signal } = options;
  const insisted =
    (as ?? format ?? questionColumn ?? optionColumns ?? answerColumn ?? keyBase ?? keyKind) !== undefined;
  if (as === "rows" || !(insisted || layout.singleSplit)) return [];
  if (layout.splits.size !== 1) {
    throw new Refusal(
      "invalid",
      "A question bank has no splits, and these files name some. Import each file in turn.",
    );
  }
  const banks: BankFile[] = [];
  for (const found of [...layout.splits.values()].flat()) {
    const file = { ...found, signal };
    const stored = await formatOf(file);
    if (!insisted && (stored === "parquet" || stored === "arrow")) return [];
    const bank = await (await import("./find-bank")).findBank(file, stored, options);
    if (!insisted && !bank?.isBank) return [];
    if (!bank) throw badFile(file, "has no rows that can be read. Check that it is the right file.");
    banks.push({ file, bank });
  }
  return banks;
}

/** Opens a source as a question bank if it is one, and as a general dataset otherwise. */
export function openImport(source: DatasetSource, options: ImportOptions = {}): Promise<OpenedImport> {
  return withLayout(source, options, async (layout, close): Promise<OpenedImport> => {
    const [first, ...others] = await banksIn(layout, options);
    if (!first) {
      const rowOptions = { ...rowOptionsFor(source), sheet: options.sheet };
      return { ...datasetOf(layout, options, close, (file) => readRows(file, rowOptions)), bank: null };
    }
    const { report, read } = await settleBank([first, ...others], options);
    // A bank called "training exam" is scored like any other.
    const splits = new Map([["test", [first, ...others].map(({ file }) => file)]]);
    return { ...datasetOf({ ...layout, splits, singleSplit: true }, options, close, read), bank: report };
  });
}
