import { createHash } from "node:crypto";
import type { Stage } from "@/lib/core/recipes/recipe";
import { sha256 } from "@/lib/core/text/sha256";
import type { TrainingRow } from "@/lib/core/training-data/example";
import { PART_CHARACTERS, splitText } from "@/lib/core/training-data/split-text";
import { readTrainingRows, type TrainingData } from "@/lib/features/lineage";
import { axolotlLines, findTrainingData } from "@/lib/features/training-sets";

interface StageFile {
  /** Axolotl caches what it prepared by the file's name alone, so the name holds a hash of the content. */
  fileName: string;
  /** As stored, before long texts are split. */
  rows: number;
  /** JSON Lines, the same bytes each time. */
  lines(): AsyncGenerator<string>;
  measure(): Promise<{ sha256: string; bytes: number }>;
}

const FORMATS = { pretraining: "completion", chat: "chat", alpaca: "chat", dpo: "dpo" } as const;

/** Axolotl keeps 64 sequences of a text. At worst a character is three bytes, and each byte a token. */
const longestText = ({ sequenceLength }: Stage) =>
  Math.min(PART_CHARACTERS, Math.floor((63 * sequenceLength) / 3));

async function* fitted(batches: AsyncIterable<TrainingRow[]>, longest: number) {
  for await (const rows of batches) {
    yield rows.flatMap((row) =>
      "text" in row && row.text.length > longest
        ? splitText(row.text, longest).map((text) => ({ ...row, text }))
        : row,
    );
  }
}

function fileOf(stage: Stage, data: TrainingData, split: string): StageFile {
  const [format, longest] = [FORMATS[stage.kind], longestText(stage)];
  const content = JSON.stringify([data.version.hash, split, format, format === "completion" && longest]);
  const lines = () => axolotlLines(fitted(readTrainingRows(data, split), longest), format);
  return {
    fileName: `${split}-${sha256(content).slice(0, 16)}.jsonl`,
    rows: data.version.splits.find(({ name }) => name === split)?.rows ?? 0,
    lines,
    async measure() {
      const hash = createHash("sha256");
      let bytes = 0;
      for await (const text of lines()) {
        const chunk = Buffer.from(text);
        hash.update(chunk);
        bytes += chunk.length;
      }
      return { sha256: hash.digest("hex"), bytes };
    },
  };
}

/** The files that a stage trains and validates on. It checks no permission. */
export async function openStageData(stage: Stage) {
  const data = await findTrainingData(stage.data);
  const [train, validation] = [fileOf(stage, data, "train"), fileOf(stage, data, "validation")];
  return { train, validation: validation.rows > 0 ? validation : undefined };
}
