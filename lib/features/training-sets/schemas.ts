import { z } from "zod";
import { findableName } from "@/lib/core/input-rules";
import { jobProgress } from "@/lib/core/jobs/progress";
import { counted, figure } from "@/lib/core/text/numbers";
import { KINDS } from "@/lib/core/training-data/example";
import {
  type GateReport,
  REMOVALS,
  type Removal,
  type Report,
  recipe,
  report,
  SOURCE_TYPES,
} from "@/lib/core/training-data/recipe";
import { importRequest } from "@/lib/features/imports/schemas";

export const SPLITS = ["train", "validation"] as const;

const setName = findableName(
  z
    .string()
    .trim()
    .min(1, "Enter a name.")
    .max(100)
    .regex(/^\P{C}*$/u, "It must be one line of plain text."),
);

export const bySet = z.object({ id: z.string().min(1).max(100).describe("Its id or name") });

export const buildRequest = recipe.extend({ name: setName });

export const dataImportRequest = importRequest.pick({ name: true, source: true });

export const trainingSet = z.object({
  id: z.uuid(),
  name: z.string(),
  kind: z.enum(KINDS),
  recipe,
  progress: jobProgress,
  /** Null until it is built. The hash is SHA-256 over its rows. */
  report: report.nullable(),
  hash: z.string().nullable(),
  createdBy: z.string(),
  createdAt: z.string(),
});

export const sourceChoice = z.object({
  type: z.enum(SOURCE_TYPES),
  name: z.string(),
  kind: z.enum(KINDS),
  /** Such as "1,200 pairs" or "14 documents". */
  size: z.string(),
});

export const shownRow = z.object({
  position: z.int(),
  turns: z.array(z.object({ role: z.string(), content: z.string() })),
  origin: z.object({ source: z.string(), row: z.int(), document: z.string().optional() }),
});

export type TrainingSet = z.infer<typeof trainingSet>;
export type SourceChoice = z.infer<typeof sourceChoice>;
export type ShownRow = z.infer<typeof shownRow>;

export const KIND_LABELS = { chat: "Conversations", text: "Plain text", preference: "Preferences" };
export const SOURCE_LABELS = { pairs: "Synthetic pairs", corpus: "Corpus text", dataset: "Imported data" };
export const SPLIT_LABELS = { train: "Training", validation: "Validation" };

/** Such as "950 rows for training, 50 for validation". */
export function describeRows({ train, validation }: Report): string {
  return `${counted(train, "row")} for training, ${figure(validation)} for validation`;
}

export function removalLines({ removed }: Pick<Report, "removed">): [string, number][] {
  return Object.entries(REMOVALS).map(([reason, label]) => [label, removed[reason as Removal]]);
}

const TASKS_NAMED = 4;

export function gateLines({ checked, closeHold }: GateReport): [string, number][] {
  const lines = checked.map(({ tasks, rows }): [string, number] => {
    const more = tasks.length - TASKS_NAMED;
    return [tasks.slice(0, TASKS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : ""), rows];
  });
  if (closeHold.datasets === 0) return lines;
  return [...lines, [counted(closeHold.datasets, "close-hold dataset"), closeHold.rows]];
}
