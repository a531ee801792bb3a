import { z } from "zod";

export const taskSummary = z.object({
  name: z.string(),
  kind: z.enum(["task", "group"]),
  title: z.string().nullable(),
  summary: z.string().nullable(),
  shipped: z.boolean(),
  /** The task's own number of examples; null for a group. */
  shots: z.number().nullable(),
  /** Ready to run; fetched from the Hub on first use; or waiting for the site to supply it. */
  data: z.enum(["ready", "hub", "missing"]),
  /** The stored dataset, and the rows of its scored split, once there is one. */
  datasetId: z.uuid().nullable(),
  rows: z.number().nullable(),
  closeHold: z.boolean(),
  /** False for a close-hold task whose scores the caller may not see. */
  mayRun: z.boolean(),
  needsJudge: z.boolean(),
});

export type TaskSummary = z.infer<typeof taskSummary>;
