import { db } from "@/db/client";
import type { SplitFacts } from "@/db/schema/datasets";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { whileRightHolds } from "./access";
import { revealQuestions } from "./exposure";
import { findStored, requireSplit } from "./find-dataset";
import { rowsWanted } from "./list-rows";
import { type DatasetVersion, readRows } from "./versions";

/** The key that tells several splits' rows apart: "split", unless the rows use that themselves. */
function labelKey(splits: SplitFacts[]): string {
  let key = "split";
  while (splits.some(({ columns }) => columns.includes(key))) key = `_${key}`;
  return key;
}

async function* lines(version: DatasetVersion, splits: SplitFacts[]): AsyncGenerator<string> {
  for (const { name } of splits) {
    const label = `{"${labelKey(splits)}":${JSON.stringify(name)}`;
    const labelled = (row: string) => `${label}${/^\{\s*\}/.test(row) ? "" : ","}${row.slice(1)}`;
    for await (const rows of readRows(db(), version, name)) {
      yield `${(splits.length > 1 ? rows.map(labelled) : rows).join("\n")}\n`;
    }
  }
}

export const exportDataset = operation("datasets:manage")
  .route({
    method: "GET",
    path: "/datasets/{id}/export",
    summary:
      "Download a dataset as JSON Lines: one split exactly as stored, or several with each row's split named",
  })
  .input(rowsWanted)
  .output(download)
  .handler(async ({ input: { id, split, version: number }, context: { actor } }) => {
    const { dataset, version } = await findStored(id, number);
    const splits = split === undefined ? version.splits : [requireSplit(version, split)];
    await revealQuestions(actor, dataset, "export", { through: "dataset", version: version.number, split });
    const name = `${[dataset.name, split]
      .filter(Boolean)
      .join("-")
      .replace(/[^\p{L}\p{N}._-]+/gu, "-")}.jsonl`;
    const content = whileRightHolds(actor, dataset, "export", lines(version, splits));
    return new Download({ name, type: "application/jsonl" }, content);
  });
