import { z } from "zod";

export const SOURCE_TYPES = ["pairs", "corpus", "dataset"] as const;

const source = z.object({
  type: z.enum(SOURCE_TYPES).describe("Synthetic pairs, a corpus's cleaned text, or imported rows"),
  name: z.string().min(1).max(500),
  count: z.int().min(1).max(1e9).optional().describe("The most rows to take; without it or a ratio, all"),
  ratio: z.number().min(0.001).max(1e6).optional().describe("Its part among the sources that have a ratio"),
});

export const recipe = z.object({
  sources: z.array(source).min(1, "Choose at least one source.").max(50),
  validationPercent: z.number().min(0).max(50).default(5),
  seed: z.int().min(0).max(999_999_999).default(1234),
  ownName: z
    .string()
    .trim()
    .min(3)
    .max(100)
    .optional()
    .describe("Keep the rows in which the assistant gives this as its name or maker"),
});

export const REMOVALS = {
  unusable: "Incomplete or unreadable",
  maker: "The assistant names another maker",
  exact: "Exact duplicates",
  near: "Near duplicates",
  contaminated: "Quote an evaluation question",
} as const;
export type Removal = keyof typeof REMOVALS;

export const gateReport = z.object({
  /** The public data that was checked, under the tasks that read it. A row may count in several. */
  checked: z.array(z.object({ tasks: z.array(z.string()), rows: z.int() })),
  /** All close-hold data as one, so that no count leads to a question. */
  closeHold: z.object({ datasets: z.int(), rows: z.int() }),
  /** Tasks whose data is not stored here. */
  unchecked: z.array(z.string()),
});

export const report = z.object({
  sources: z.array(z.object({ version: z.int().nullable(), read: z.int(), taken: z.int() })),
  removed: z.record(z.enum(Object.keys(REMOVALS) as [Removal]), z.int()),
  gate: gateReport,
  train: z.int(),
  validation: z.int(),
  /** Estimated from the characters. */
  tokens: z.int(),
  notes: z.array(z.string()),
});

export type Source = z.infer<typeof source>;
export type Recipe = z.infer<typeof recipe>;
export type GateReport = z.infer<typeof gateReport>;
export type Report = z.infer<typeof report>;
