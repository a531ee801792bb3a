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
  /** Its questions were built from a corpus. For a group, those of any of its tasks. */
  generated: z.boolean(),
  /** False for a close-hold task whose scores the caller may not see. */
  mayRun: z.boolean(),
  needsJudge: z.boolean(),
  /** The dataset that would give it data, while it has none. For a group, that of its first such task. */
  wanted: z.object({ name: z.string(), split: z.string() }).nullable(),
  tags: z.array(z.string()),
  /** A group's tasks, at any depth. */
  members: z.array(z.string()),
  mayChange: z.boolean(),
  /** Why it cannot be loaded. */
  problem: z.string().nullable(),
});

export const byTaskName = z.object({ name: z.string().min(1).max(200) });
export const taskSource = z.string().max(1_000_000, "A task file holds at most 1,000,000 characters.");
export const shots = z.int().min(0).max(1000);

const taskVersion = z.object({
  number: z.int(),
  createdAt: z.string(),
  dataset: z.object({ id: z.uuid(), name: z.string(), version: z.int() }),
  /** The settings that differ from the version before, and "data" if its rows do. */
  changes: z.array(z.string()),
  runs: z.int(),
});

export const taskDetail = taskSummary.extend({
  outputType: z.string().nullable(),
  metrics: z.array(z.string()),
  dataName: z.string().nullable(),
  /** Whether the caller may read its prompts and source, and export it. */
  mayRead: z.boolean(),
  mayExport: z.boolean(),
  /** Newest first. */
  versions: z.array(taskVersion),
});

export const previewSettings = z.object({
  index: z.int().min(0).max(100_000_000).default(0).describe("The question's 0-based place in the task"),
  chat: z.boolean().default(false),
  shots: shots.optional(),
});

const message = z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() });

export const questionPreview = z.object({
  task: taskSummary,
  /** Null for a group, and while there is no data. Past the last question, it is the last. */
  question: z
    .object({
      index: z.int(),
      last: z.boolean(),
      /** Its row's 0-based place in the split. */
      position: z.int(),
      prompt: z.union([z.string(), z.array(message)]),
      /** Null for a free answer. */
      choices: z.array(z.object({ text: z.string(), right: z.boolean() })).nullable(),
      /** Set when each choice ends the prompt, and this text is scored after it. */
      sharedContinuation: z.string().nullable(),
      targets: z.array(z.string()),
    })
    .nullable(),
});

export type TaskSummary = z.infer<typeof taskSummary>;
export type TaskDetail = z.infer<typeof taskDetail>;
export type PreviewSettings = z.infer<typeof previewSettings>;
export type QuestionPreview = z.infer<typeof questionPreview>;
