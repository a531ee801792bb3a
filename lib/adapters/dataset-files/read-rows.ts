import { peek } from "./batches";
import { withUnpacked } from "./bytes";
import { expansionCounter } from "./expansion";
import { formatOf } from "./formats";
import { readJsonRows } from "./json";
import { isMmlu, mmluRows, withHubColumns } from "./original-layouts";
import { badFile } from "./refusals";
import type { DataFile } from "./source";
import { tableToRows } from "./table-rows";

export interface RowOptions {
  /** Give ARC's and TruthfulQA's original files the Hub's columns. */
  hubColumns?: boolean;
  sheet?: string;
}

/** The rows of one file in any format. */
export async function* readRows(file: DataFile, options: RowOptions = {}): AsyncGenerator<string[]> {
  let count: ((characters: number) => void) | undefined;
  for await (const rows of rowsByFormat(file, options)) {
    count ??= expansionCounter(file);
    for (const row of rows) count(row.length);
    yield rows;
  }
}

/** Each format's library is loaded when it is first met. */
async function* rowsByFormat(file: DataFile, options: RowOptions): AsyncGenerator<string[]> {
  switch (await formatOf(file)) {
    case "parquet":
      return yield* withUnpacked(file, (await import("./parquet")).readParquet);
    case "arrow":
      return yield* withUnpacked(file, (await import("./arrow")).readArrow);
    case "json":
      return yield* options.hubColumns ? withHubColumns(readJsonRows(file)) : readJsonRows(file);
    case "xlsx": {
      const { readOnlySheet } = await import("./xlsx");
      return yield* tableToRows(file, readOnlySheet(file, options.sheet));
    }
    case "delimited": {
      const { readDelimited } = await import("./delimited");
      const { head, all } = await peek(readDelimited(file), 1);
      return yield* isMmlu(file, head[0]) ? mmluRows(file, all) : tableToRows(file, all);
    }
    default:
      throw badFile(
        file,
        "is not Parquet, Arrow, JSON, JSON Lines, CSV, TSV or XLSX. If it is an exam, import it as a question bank.",
      );
  }
}
