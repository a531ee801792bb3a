import { z } from "zod";
import { ACTIONS, GROUNDS, type Ground } from "@/lib/core/review/decisions";
import { REASON_KINDS } from "@/lib/core/review/suspect";

export const PAGE_SIZE = 20;
export const VIEWS = ["suspect", "staged", "fine"] as const;

const count = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
const why = z.enum(Object.keys(GROUNDS) as Ground[], "Choose a reason.");

export const byTask = z.object({ name: z.string().min(1).max(500) });
export const byRow = byTask.extend({ rowId: count });

export const queueRequest = byTask.extend({
  view: z.enum(VIEWS).default("suspect"),
  kind: z.enum(REASON_KINDS).optional().describe("Only suspects with this kind of reason"),
  offset: count.default(0),
  index: count.optional().describe("Only the question at this 0-based place, suspect or not"),
  run: count.optional().describe("The run whose version of the data `index` counts in"),
});

export const decisionRequest = byRow.extend({
  version: count.describe("The number of the dataset version that the reviewer saw"),
  action: z.enum(ACTIONS),
  why: why.optional().describe("Needed to change or retire"),
  keys: z.array(count).max(1000).optional().describe("For a change: the 0-based places of the right options"),
  texts: z
    .record(z.string().max(500), z.string().max(200_000))
    .optional()
    .describe("For a change: new texts by field name"),
});

const wording = z.object({
  stem: z.string(),
  options: z.array(z.string()),
  keys: z.array(z.int()),
  answers: z.array(z.string()),
});

export const reviewItem = z.object({
  rowId: z.int(),
  /** Null for a decision whose row has left the data. */
  index: z.int().nullable(),
  /** Null when the task leaves the row out or cannot render it. */
  question: wording.nullable(),
  reasons: z.array(z.object({ kind: z.enum(REASON_KINDS), text: z.string() })),
  votes: z.array(z.int()),
  keyColumn: z.string().nullable(),
  /** With any staged change made. */
  fields: z.array(z.object({ name: z.string(), label: z.string(), text: z.string() })),
  decision: z
    .object({
      action: z.enum(ACTIONS),
      why: why.nullable(),
      reviewer: z.string(),
      /** The row changed after this was staged, so it cannot be applied. */
      outdated: z.boolean(),
      changed: wording.nullable(),
    })
    .nullable(),
});

export const reviewQueue = z.object({
  task: z.object({ name: z.string(), title: z.string().nullable() }),
  dataset: z.object({ id: z.uuid(), name: z.string(), version: z.int(), closeHold: z.boolean() }),
  mayChange: z.boolean(),
  /** Null until this version of the task has been ranked. `current` is false once newer runs exist. */
  ranking: z.object({ questions: z.int(), models: z.int(), current: z.boolean() }).nullable(),
  counts: z.record(z.enum([...VIEWS, ...REASON_KINDS]), z.int()),
  /** For an exam drafted from a corpus: its build, and the drafts that wait for a reviewer. */
  drafts: z.object({ build: z.string(), waiting: z.int() }).nullable(),
  items: z.array(reviewItem),
});

export const repair = z.object({
  version: z.int(),
  changed: z.int(),
  retired: z.int(),
  /** The evaluations that rescore the stored runs. */
  evaluations: z.array(z.object({ id: z.uuid(), task: z.string(), runs: z.int() })),
});

export type QueueRequest = z.infer<typeof queueRequest>;
export type DecisionRequest = z.infer<typeof decisionRequest>;
export type ReviewItem = z.infer<typeof reviewItem>;
export type ReviewQueue = z.infer<typeof reviewQueue>;
export type Repair = z.infer<typeof repair>;
