import { z } from "zod";
import {
  breakdown,
  recipe,
  type Selection,
  selectionSettings,
  topicSettings,
} from "@/lib/core/curation/recipe";
import { jobProgress } from "@/lib/core/jobs/progress";

export const byId = z.object({ id: z.uuid() });

const text = z.string().min(1, "It must not be empty.").max(500);

export const bySource = z.object({ dataset: text.describe("The source's name or id") });

export const curationRequest = z.strictObject({
  ...bySource.shape,
  version: z.int().min(1).max(1e9).optional().describe("By default, the newest"),
  name: z
    .string()
    .trim()
    .regex(/^[^\p{C}/\\]{1,200}$/u, "Give a name of up to 200 characters, without slashes.")
    .describe("Of the new dataset, and of its task"),
  text: z.array(text).min(1, "Choose at least one column.").max(20).describe("The columns to find topics in"),
  split: text
    .optional()
    .describe("By default the one that the task scores, or else test, or else the largest"),
  label: text.nullish().describe("The column of answer labels. By default, the task's"),
  task: text.nullish().describe("The task to copy, of those that read the source. Null makes no task"),
  embeddings: z
    .strictObject({ serverId: z.uuid(), model: text })
    .optional()
    .describe("A registered server's model, in place of the built-in one"),
  ...topicSettings.shape,
  ...selectionSettings.shape,
});

export const sourceFacts = z.object({
  id: z.uuid(),
  name: z.string(),
  closeHold: z.boolean(),
  splits: z.array(z.object({ name: z.string(), rows: z.number(), columns: z.array(z.string()) })),
  /** The tasks that read it, the default first. */
  tasks: z.array(z.string()),
  suggested: z.object({ split: z.string(), text: z.array(z.string()), label: z.string().nullable() }),
});
export type SourceFacts = z.infer<typeof sourceFacts>;

export const curationSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  source: z.object({ id: z.uuid(), name: z.string(), version: z.number(), closeHold: z.boolean() }),
  recipe,
  /** No server means the built-in model. */
  embeddings: z.object({ serverId: z.uuid().nullable(), model: z.string() }),
  progress: jobProgress,
  createdBy: z.string(),
  createdAt: z.string(),
});
export type CurationSummary = z.infer<typeof curationSummary>;

const report = breakdown.extend({
  datasetId: z.uuid(),
  /** The task that reads the new dataset, if there is one. */
  task: z.string().nullable(),
  topics: z.array(
    breakdown.shape.topics.element.extend({ selected: z.array(z.number()), examples: z.array(z.string()) }),
  ),
  /** The total variation distance between the selection's mix of topics and the source's. */
  distance: z.number(),
  choices: z.array(selectionSettings.omit({ size: true }).extend({ distance: z.number() })),
  notes: z.array(z.string()),
});
export type Report = z.infer<typeof report>;

export const curation = curationSummary.extend({ mayDelete: z.boolean(), report: report.nullable() });
export type Curation = z.infer<typeof curation>;

export const SELECTION_LABELS: Record<Selection, string> = {
  proportional: "Proportional",
  "round-robin": "Round-robin",
};

export const describeChoice = (choice: { selection: Selection; balanceLabels: boolean }) =>
  `${SELECTION_LABELS[choice.selection]}${choice.balanceLabels ? ", labels balanced" : ""}`;
