import { z } from "zod";

export const MOST_DOCUMENTS_NAMED = 200;

export const lineageEntry = z.object({
  name: z.string(),
  /** Null for a preference dataset. */
  setId: z.uuid().nullable(),
  rows: z.int(),
  /** SHA-256 over its rows. */
  hash: z.string(),
  /** The administrator who said so; null when a training job recorded it. */
  declaredBy: z.string().nullable(),
  /** The ancestor that was trained on it; null when the model itself was. */
  inheritedFrom: z.string().nullable(),
  documents: z.int(),
  /** The first of their files, for those who may read corpora. */
  files: z.array(z.string()),
});
export type LineageEntry = z.infer<typeof lineageEntry>;

export const modelLineage = z.object({
  trainedOn: z.array(lineageEntry),
  /** The sets that can be declared, for administrators. */
  sets: z.array(z.object({ id: z.uuid(), name: z.string() })),
});
export type ModelLineage = z.infer<typeof modelLineage>;
