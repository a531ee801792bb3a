import { z } from "zod";
import { sum } from "@/lib/core/collections";
import { figure } from "@/lib/core/text/numbers";

export const DATASET_RIGHTS = ["scores", "questions", "export"] as const;

export const byDatasetId = z.object({ id: z.uuid() });

const person = z.object({ id: z.uuid(), name: z.string(), email: z.string() });

export const datasetSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  closeHold: z.boolean(),
  isBank: z.boolean(),
  /** The owner's name; null when the dataset belongs to all evaluators. */
  owner: z.string().nullable(),
  /** The newest version's number, date and splits. */
  version: z.number(),
  updatedAt: z.string(),
  splits: z.array(z.object({ name: z.string(), rows: z.number() })),
  /** What the caller may do with it. */
  may: z.object({ scores: z.boolean(), questions: z.boolean(), export: z.boolean(), manage: z.boolean() }),
});

export const datasetDetail = datasetSummary.extend({
  tagColumns: z.array(z.string()),
  /** The stored task of the same name, which importing a bank makes. */
  task: z.string().nullable(),
  /** Newest first. Where a version came from is told only to those who may see its questions. */
  versions: z.array(
    z.object({
      number: z.number(),
      hash: z.string(),
      origin: z.string().nullable(),
      createdAt: z.string(),
      splits: datasetSummary.shape.splits,
    }),
  ),
});

export const rowPage = z.object({
  version: z.number(),
  split: z.string(),
  total: z.number(),
  /** `data` is the row's JSON text, exactly as it is stored. */
  rows: z.array(z.object({ position: z.number(), id: z.number(), data: z.string() })),
});

export const datasetRights = z.object({
  mayHandOver: z.boolean(),
  holders: z.array(person.extend({ rights: z.array(z.enum(DATASET_RIGHTS)) })),
  /** The active users who could hold a right, with the rights that their roles allow. */
  people: z.array(person.extend({ possible: z.array(z.enum(DATASET_RIGHTS)) })),
});

const seen = { times: z.number(), first: z.string(), last: z.string() };

export const datasetExposure = z.object({
  servers: z.array(z.object({ server: z.string(), models: z.array(z.string()), ...seen })),
  people: z.array(z.object({ who: z.string(), way: z.enum(["view", "export"]), ...seen })),
  /** Newest first. */
  events: z.array(
    z.object({
      id: z.number(),
      at: z.string(),
      who: z.string(),
      action: z.string(),
      details: z.record(z.string(), z.unknown()),
    }),
  ),
  /** What to pass as `before` for older events. */
  next: z.number().nullable(),
});

export type DatasetSummary = z.infer<typeof datasetSummary>;
export type DatasetDetail = z.infer<typeof datasetDetail>;
export type DatasetRights = z.infer<typeof datasetRights>;
export type DatasetExposure = z.infer<typeof datasetExposure>;

export const countRows = (splits: DatasetSummary["splits"]) => sum(splits.map(({ rows }) => rows));

/** Such as "dev 5, test 14,042". */
export function describeSplits(splits: DatasetSummary["splits"]): string {
  return splits.map(({ name, rows }) => `${name} ${figure(rows)}`).join(", ");
}
