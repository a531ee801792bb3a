import type { BankOptions } from "@/lib/core/banks/options";
import {
  entryReader,
  type RecognisedTable,
  recogniseTable,
  SAMPLE_ROWS,
} from "@/lib/core/banks/recognise-table";
import type { BankSource } from "./bank-source";
import { firstOf, mapBatches } from "./batches";
import { isMmlu } from "./original-layouts";
import type { DataFile } from "./source";

export function describeTable({ columns, notes, question, isBank }: RecognisedTable) {
  return { format: "spreadsheet" as const, columns, notes, question, isBank };
}

export async function delimitedBank(file: DataFile, options: BankOptions): Promise<BankSource | undefined> {
  const { readDelimited } = await import("./delimited");
  const head = await firstOf(readDelimited(file), SAMPLE_ROWS);
  const table = recogniseTable(head, options);
  if (!table) return undefined;
  return {
    ...describeTable(table),
    isBank: table.isBank && !isMmlu(file, head[0]),
    entries: (watched) => mapBatches(readDelimited(watched), entryReader(table)),
  };
}

/** Every sheet that holds questions is read. Where there are several, each row says which it came from. */
export async function workbookBank(file: DataFile, options: BankOptions): Promise<BankSource | undefined> {
  const { findSheets, readSheet } = await import("./xlsx");
  const { sheets, names } = await findSheets(file, options.sheet);
  const used: { sheet: (typeof sheets)[number]; table: RecognisedTable }[] = [];
  for (const sheet of sheets) {
    const table = recogniseTable(await firstOf(readSheet(file, sheet, true), SAMPLE_ROWS), options);
    if (table) used.push({ sheet, table });
  }
  const banks = used.filter(({ table }) => table.isBank);
  const main = banks.find(({ table }) => table.mapping) ?? banks[0] ?? used[0];
  if (!main) return undefined;
  return {
    ...describeTable(main.table),
    sheets: names,
    async *entries(watched) {
      for (const { sheet, table } of used) {
        const name = banks.length > 1 ? sheet.name : undefined;
        const reason = "No multiple-choice questions with keys were recognised on this sheet.";
        if (table.mapping) yield* mapBatches(readSheet(watched, sheet, true), entryReader(table, name));
        else yield [{ line: 1, sheet: sheet.name, reason }];
      }
    },
  };
}
