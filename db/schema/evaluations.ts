import {
  boolean,
  doublePrecision,
  index,
  integer,
  pgTable,
  primaryKey,
  text,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import { bytes, jsonText, moment } from "@/db/columns";
import type { ServerProfile } from "@/lib/core/inference/profile";
import type { RunStatus } from "@/lib/core/runs/states";
import type { Method } from "@/lib/core/scoring/methods";
import type { AnswerState, RunSummary } from "@/lib/core/scoring/summary";
import { jobs } from "./jobs";
import { models } from "./models";
import { promptSets } from "./tasks";

/** One model on one task. An evaluation is a job of kind "evaluate" with a run for each pair. */
export const runs = pgTable(
  "runs",
  {
    id: integer().primaryKey().generatedAlwaysAsIdentity(),
    evaluationId: uuid()
      .notNull()
      .references(() => jobs.id),
    modelId: uuid()
      .notNull()
      .references(() => models.id),
    judgeId: uuid().references(() => models.id),
    promptSetId: integer()
      .notNull()
      .references(() => promptSets.id),
    method: text().$type<Method>().notNull(),
    chat: boolean().notNull(),
    methodReason: text().notNull(),
    /** What the model's server did, and which weights it had, when the run began. */
    profile: jsonText<ServerProfile>().notNull(),
    /** What each replica reported then. A replica that reports anything else is not asked. */
    identities: jsonText<string[]>().notNull(),
    /** Null for the whole task. Equal sizes of one prompt set are the same sample. */
    sampleSize: integer(),
    samplePositions: integer().array(),
    status: text().$type<RunStatus>().notNull().default("unfinished"),
    /** Why the run was stopped. */
    problem: text(),
    total: integer().notNull(),
    done: integer().notNull().default(0),
    /** Of the questions as written, without rotations: those right, and those right or not. */
    correct: integer().notNull().default(0),
    marked: integer().notNull().default(0),
    /** Questions that ended as `too_long` or `error`. */
    unanswered: integer().notNull().default(0),
    /** Questions that lost examples to fit the context. */
    shortened: integer().notNull().default(0),
    /** In asking order, every question up to this (prefix, position, variant) has its answer. */
    answeredThrough: integer().array(),
    /** The time spent asking, without waits in the queue or pauses, and the answers that it brought. */
    askingSeconds: doublePrecision().notNull().default(0),
    timedAnswers: integer().notNull().default(0),
    summary: jsonText<RunSummary>(),
    finishedAt: moment(),
  },
  (table) => [
    unique().on(table.evaluationId, table.modelId, table.promptSetId),
    index().on(table.promptSetId, table.modelId),
  ],
);

/** A completed run's `Outcomes` as raw typed arrays, so that paired tests never read its answers. */
export const runOutcomes = pgTable("run_outcomes", {
  runId: integer()
    .primaryKey()
    .references(() => runs.id, { onDelete: "cascade" }),
  /** Whether `values` holds a byte for each question, rather than a double. */
  rightOrWrong: boolean().notNull(),
  values: bytes().notNull(),
  passages: bytes(),
  subjectNames: jsonText<string[]>(),
  subjectPlaces: bytes(),
});

export const answers = pgTable(
  "answers",
  {
    runId: integer().notNull(),
    position: integer().notNull(),
    variant: integer().notNull(),
    state: text().$type<AnswerState>().notNull(),
    answer: text(),
    /** Set only when examples were dropped to fit the context. */
    shotsUsed: integer(),
    /** JSON. The raw reply is enough to score the question again. */
    reply: text(),
    metrics: text().notNull(),
    problem: text(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.position, table.variant] })],
);
