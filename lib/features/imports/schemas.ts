import { z } from "zod";
import { bankOptions } from "@/lib/core/banks/options";
import { bankReport } from "@/lib/core/banks/report";

/** How many questions a bank sets aside as examples. */
export const EXAMPLES = 5;

const line = (most: number) =>
  z
    .string()
    .trim()
    .min(1, "It must not be empty.")
    .max(most)
    .regex(/^\P{C}*$/u, "It must be one line of plain text.");

const uploads = z.object({
  kind: z.literal("upload"),
  fileIds: z.array(z.uuid()).min(1, "Choose a file.").max(1000).describe("From POST /files"),
  subset: line(200).optional(),
});

const source = z.discriminatedUnion("kind", [
  uploads,
  z.object({
    kind: z.literal("hub"),
    name: line(200),
    subset: line(200).optional(),
    revision: line(200).optional(),
  }),
  z.object({ kind: z.literal("path"), path: z.string().min(1).max(4096), subset: line(200).optional() }),
]);

const tagName = line(40).refine(
  (name) => !["question", "choices", "answer"].includes(name),
  "A tag cannot be called question, choices or answer.",
);

export const importRequest = bankOptions.extend({
  name: line(500).describe("The dataset's name. A task finds its data by it."),
  source,
  existing: z
    .enum(["append", "replace"])
    .optional()
    .describe("How to make a new version of a dataset that exists"),
  public: z.boolean().default(false).describe("Without it, a new dataset from files is close-hold"),
  split: line(200)
    .optional()
    .describe("The split that a lone file becomes, or the only one to take from several"),
  as: z
    .enum(["bank", "rows"])
    .optional()
    .describe("Read it as a question bank, or keep its rows as they are"),
  tags: z
    .record(tagName, line(200))
    .default({})
    .describe("Columns to add to each new row, such as course and level"),
  examples: z.boolean().default(false).describe("Reserve a bank's first five questions as unscored examples"),
});

export const previewRequest = importRequest.extend({ source: uploads });

const splitSize = z.object({ name: z.string(), rows: z.number() });

export const importResult = z.object({
  id: z.uuid(),
  name: z.string(),
  closeHold: z.boolean(),
  version: z.number(),
  splits: z.array(splitSize),
  /** The rows that this import brought. */
  rows: z.number(),
  /** A task that runs on these rows. */
  task: z.string().nullable(),
  skipped: bankReport.shape.skipped,
  notes: z.array(z.string()),
});

export const importPreview = z.object({
  isBank: z.boolean(),
  /** What the bank's reader found; null for rows that are kept as they are. */
  report: bankReport.nullable(),
  /** The first rows of each split, as JSON text. */
  splits: z.array(z.object({ name: z.string(), rows: z.array(z.string()) })),
  /** What a model is sent for the first scored question. */
  prompt: z.string().nullable(),
  notes: z.array(z.string()),
});

export type ImportRequest = z.output<typeof importRequest>;
export type ImportInput = z.input<typeof importRequest>;
export type ImportResult = z.infer<typeof importResult>;
export type ImportPreview = z.infer<typeof importPreview>;

interface HubName {
  name: string;
  subset?: string;
  revision?: string;
}

/** Reads `owner/name`, with `:subset` and `@revision` if they follow. */
export function parseHubName(text: string): HubName | undefined {
  const [, name, subset, revision] = /^(\w[\w.-]*\/[\w.-]+)(?::([^@]+))?(?:@(.+))?$/.exec(text) ?? [];
  return name ? { name, subset, revision } : undefined;
}

/** The name under which a task looks for data of the Hub. */
export function hubDatasetName({ name, subset, revision }: HubName): string {
  return `${name}${subset ? `:${subset}` : ""}${revision ? `@${revision}` : ""}`;
}

/** Such as "final.xlsx, sheet Week 2, line 14: It has no answer key." */
export function describeSkipped({ file, sheet, line, reason }: ImportResult["skipped"][number]): string {
  const within = [file, sheet && `${file ? "sheet" : "Sheet"} ${sheet}`].filter(Boolean).join(", ");
  return `${within ? `${within}, line` : "Line"} ${line}: ${reason}`;
}
