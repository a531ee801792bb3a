import { z } from "zod";

export const ITEM_KINDS = {
  evaluation: "Evaluation",
  dataset: "Dataset",
  curation: "Curation",
  embeddings: "Embeddings",
  "task-build": "Task build",
  "training-set": "Training set",
  "training-job": "Training job",
  corpus: "Corpus",
  synthesis: "Synthetic Q&A",
  chat: "Chat",
  upload: "Upload",
  model: "Downloaded model",
} as const;

export const itemKind = z.enum(Object.keys(ITEM_KINDS) as (keyof typeof ITEM_KINDS)[]);
export type ItemKind = z.infer<typeof itemKind>;

export const storedItem = z.object({
  kind: itemKind,
  id: z
    .string()
    .nullable()
    .describe("Null, like the name, for what the caller may not see. Embeddings have their dataset's"),
  name: z.string().nullable(),
  bytes: z.number().describe("Its content, without indexes"),
  hasPage: z.boolean().describe("Whether the caller may open its page, where it is deleted"),
  deletable: z.boolean().describe("Whether the caller may delete it, for what has no such page"),
});
export type StoredItem = z.infer<typeof storedItem>;

export const storageUse = z.object({
  totals: z.array(z.object({ kind: z.string(), bytes: z.number() })),
  freeBytes: z.number(),
  items: z.array(storedItem),
  more: z.boolean(),
  reclaiming: z.uuid().nullable().describe("The caller's job that is giving space back"),
});
