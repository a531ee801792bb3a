import { z } from "zod";
import { PERMISSIONS } from "@/lib/core/access/permissions";
import { AREAS, type Area } from "@/lib/core/harness/definition";
import { retrieval } from "@/lib/core/harness/retrieval";
import { serverProfile } from "@/lib/core/inference/profile";
import { oneLine } from "@/lib/core/input-rules";
import { marksAmong } from "@/lib/core/scoring/display";
import { METHODS } from "@/lib/core/scoring/methods";
import { verdict } from "@/lib/core/scoring/summary";
import { MODEL_KINDS } from "@/lib/features/models/schemas";

export const AUDIENCE_ROLES = PERMISSIONS["boards:view"].roles;
const MOST_ENTRIES = 1000;

const listOf = <Entry extends z.ZodType>(entry: Entry) =>
  z
    .array(entry)
    .max(MOST_ENTRIES, `Choose at most ${MOST_ENTRIES}.`)
    .overwrite((entries) => [...new Set(entries)]);

const id = z.uuid().toLowerCase();

export const boardSettings = z.object({
  name: oneLine(120).min(1, "Enter a name."),
  description: oneLine(500).default(""),
  tasks: listOf(oneLine(300)).min(1, "Choose at least one task."),
  modelIds: listOf(id).min(1, "Choose at least one model."),
  roles: listOf(z.enum(AUDIENCE_ROLES)).default([]),
  userIds: listOf(id).default([]),
  references: z
    .array(
      z.object({
        name: oneLine(80).min(1, "Name each reference score."),
        task: oneLine(300),
        value: z.number().min(0).max(1, "A reference score is a share, from 0 to 1."),
      }),
    )
    .max(MOST_ENTRIES)
    .default([])
    .describe("What people score, such as a course's average or pass mark"),
});
export type BoardSettings = z.infer<typeof boardSettings>;

export const boardSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  description: z.string(),
  maker: z.string(),
  /** Only for its maker, who alone may change it. */
  settings: boardSettings.nullable(),
});
export type BoardSummary = z.infer<typeof boardSummary>;

const boardModel = z.object({ id: z.uuid(), name: z.string(), kind: z.enum(MODEL_KINDS) });
export type BoardModel = z.infer<typeof boardModel>;

export const boardChoices = z.object({
  tasks: z.array(
    z.object({ name: z.string(), closeHold: z.boolean(), generated: z.boolean(), shareable: z.boolean() }),
  ),
  models: z.array(boardModel),
  users: z.array(z.object({ id: z.uuid(), name: z.string(), email: z.string() })),
});
export type BoardChoices = z.infer<typeof boardChoices>;

/** A query string gives a lone value as text, and several as a list. */
const oneOrMore = z
  .union([z.string(), z.array(z.string())])
  .default([])
  .transform((value) => [value].flat());

export const boardView = z.object({
  column: oneOrMore.describe("Keys of the columns to show in place of their tasks' defaults"),
  hide: oneOrMore.describe("Names of the tasks to leave out of the table and the average"),
  kind: z.enum(MODEL_KINDS).optional().catch(undefined),
  maxSize: z.coerce.number().positive().optional().catch(undefined).describe("In billions of parameters"),
  subjects: z.string().optional().catch(undefined).describe("The task to break down by subject"),
});
export type BoardView = z.infer<typeof boardView>;

/** One way in which a task was run. Only the runs of one column are ranked together. */
const column = z.object({
  key: z.string(),
  version: z.number(),
  shots: z.number(),
  rotated: z.boolean(),
  retrieval: retrieval.nullable(),
  method: z.enum(METHODS),
  chat: z.boolean(),
  judge: z.string().nullable(),
  questions: z.number(),
  sampled: z.boolean(),
  /** How many models have a completed run in it. */
  models: z.number(),
});
export type BoardColumn = z.infer<typeof column>;

const boardTask = z.object({
  name: z.string(),
  title: z.string().nullable(),
  summary: z.string().nullable(),
  area: z.enum(AREAS).nullable(),
  closeHold: z.boolean(),
  hidden: z.boolean(),
  metric: z.string(),
  higherIsBetter: z.boolean(),
  averaged: z.boolean(),
  /** The scores of guessing, and of always giving the commonest key. */
  chance: z.number().nullable(),
  majority: z.number().nullable(),
  passages: z.number().nullable(),
  column,
  /** Every column of the task, the default first. */
  columns: z.array(column),
});
export type BoardTask = z.infer<typeof boardTask>;

const score = z.object({ value: z.number(), low: z.number(), high: z.number() });
/** Null for those who may not audit the run. */
const runId = z.number().nullable();

const place = z.object({ task: z.string() });

const cell = z.discriminatedUnion("state", [
  place.extend({
    ...score.shape,
    state: z.literal("scored"),
    verdicts: z.array(verdict),
    newerIncomplete: z.boolean(),
    /** Whether some prompts lost examples to fit the context. */
    shortened: z.boolean(),
    finishedAt: z.iso.datetime().nullable(),
    runId,
  }),
  place.extend({ state: z.literal("incomplete"), runId }),
  place.extend({ state: z.literal("elsewhere"), column: z.string() }),
  place.extend({ state: z.literal("missing") }),
]);
export type BoardCell = z.infer<typeof cell>;

const row = z.object({
  model: boardModel,
  facts: z.object({
    billions: z.number().nullable(),
    licence: z.string().nullable(),
    contextLength: z.number().nullable(),
    server: serverProfile.shape.family.nullable(),
    /** Questions a second, over the tasks shown. */
    speed: z.number().nullable(),
  }),
  /** 1 plus the number of models that are significantly better. */
  rank: z.number().nullable(),
  tied: z.boolean(),
  average: score.nullable(),
  domain: score.nullable(),
  general: score.nullable(),
  /** In the order of `tasks`, without the hidden ones. */
  cells: z.array(cell),
});
export type BoardRow = z.infer<typeof row>;

/** The marks that training left on the scores in one of a row's averages. `tasks` are those of its cells. */
export function marksOfAverage(tasks: BoardTask[], { cells }: BoardRow, key: "average" | Area) {
  const counts = (task?: BoardTask) => task?.averaged && (key === "average" || task.area === key);
  return marksAmong(
    cells.flatMap((cell, at) => (cell.state === "scored" && counts(tasks[at]) ? cell.verdicts : [])),
  );
}

const referenceRow = z.object({
  name: z.string(),
  kind: z.enum(["people", "baseline"]),
  average: z.number().nullable(),
  domain: z.number().nullable(),
  general: z.number().nullable(),
  /** In the order of a row's cells. */
  scores: z.array(z.number().nullable()),
});
export type ReferenceRow = z.infer<typeof referenceRow>;

const heatMap = z.object({
  task: z.string(),
  /** Every task that can be shown by subject. */
  tasks: z.array(z.string()),
  models: z.array(boardModel),
  subjects: z.array(
    z.object({
      name: z.string(),
      n: z.number(),
      scores: z.array(score.partial({ low: true, high: true }).nullable()),
    }),
  ),
  leftOut: z.number(),
});
export type HeatMap = z.infer<typeof heatMap>;

export const standings = z.object({
  headline: z.object({ text: z.string(), warnings: z.array(z.string()) }),
  tasks: z.array(boardTask),
  rows: z.array(row),
  references: z.array(referenceRow),
  heatMap: heatMap.nullable(),
});
export type Standings = z.infer<typeof standings>;
