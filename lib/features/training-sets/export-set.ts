import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import type { TrainingRow } from "@/lib/core/training-data/example";
import { axolotlRow, FORMATS, FORMATS_OF, type Format } from "@/lib/core/training-data/formats";
import { requireSplit, revealQuestions } from "@/lib/features/datasets";
import { asTrainingData, readTrainingRows } from "@/lib/features/lineage";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { findBuiltSet } from "./read-sets";
import { bySet, KIND_LABELS, SPLITS } from "./schemas";

export async function* axolotlLines(
  batches: AsyncIterable<TrainingRow[]>,
  format: Exclude<Format, "parquet">,
) {
  for await (const rows of batches)
    yield rows.map((row) => `${JSON.stringify(axolotlRow(row, format))}\n`).join("");
}

export const exportSet = operation("training:manage")
  .route({
    method: "GET",
    path: "/training-sets/{id}/export",
    summary: "Download one split, for Axolotl or as Parquet",
  })
  .input(
    bySet.extend({
      format: z.enum(FORMATS).optional().describe("By default, the Axolotl format of the set's kind"),
      split: z.enum(SPLITS).default("train"),
    }),
  )
  .output(download)
  .handler(async ({ input: { id, split, ...asked }, context: { actor } }) => {
    const { set, dataset, version } = await findBuiltSet(id);
    const formats = FORMATS_OF[set.kind];
    const format = asked.format ?? formats[0];
    if (!formats.includes(format)) {
      const holds = KIND_LABELS[set.kind].toLowerCase();
      throw new Refusal("invalid", `"${set.name}" holds ${holds}, so its formats are ${formats.join(", ")}.`);
    }
    requireSplit(version, split);
    await revealQuestions(actor, dataset, "export", { through: "training set", split, format });
    // Axolotl caches what it prepared by the file's name alone, so the name holds the hash.
    const stem = `${set.name.replace(/[^\p{L}\p{N}._-]+/gu, "-")}-${version.hash.slice(0, 8)}-${split}`;
    const name = format === "parquet" ? `${stem}.parquet` : `${stem}-${format}.jsonl`;
    const rows = readTrainingRows(asTrainingData({ dataset, version }, set), split);
    if (format !== "parquet")
      return new Download({ name, type: "application/jsonl" }, axolotlLines(rows, format));
    const { parquetOf } = await import("./parquet");
    return new Download({ name, type: "application/vnd.apache.parquet" }, parquetOf(set.kind, rows));
  });
