import { bigint, doublePrecision, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText } from "@/db/columns";
import type { TrainingRecipe } from "@/lib/core/recipes/recipe";
import type { SlurmStatus } from "@/lib/core/slurm/states";
import type { Failure, LogCursor, Loop, Phase, Weights } from "@/lib/core/training/job-state";
import type { Metric } from "@/lib/core/training/read-log";
import { boards } from "./boards";
import { clusters } from "./clusters";
import { jobs } from "./jobs";
import { models } from "./models";

/** All trainers share every training job. */
export const trainingJobs = pgTable("training_jobs", {
  /** The job that sees it through. */
  id: uuid()
    .primaryKey()
    .references(() => jobs.id),
  name: text().notNull().unique(),
  clusterId: uuid()
    .notNull()
    .references(() => clusters.id, { onDelete: "restrict" }),
  recipe: jsonText<TrainingRecipe>().notNull(),
  /** The base model's path on the cluster, or its Hub name. */
  base: text().notNull(),
  /** Each stage's Axolotl YAML, and the batch script, as they were sent. */
  configs: jsonText<string[]>().notNull(),
  script: text().notNull(),
  /** Its folder on the cluster. Null for a job that is submitted by hand. */
  folder: text(),
  phase: text().$type<Phase>().notNull(),
  /** Each resume is a new Slurm job in the same folder. */
  attempt: integer().notNull().default(1),
  slurmId: text(),
  slurm: jsonText<SlurmStatus>(),
  /** Polls in a row at which the job was over and its results file was not there yet. */
  misses: integer().notNull().default(0),
  cursor: jsonText<LogCursor>().notNull(),
  failure: jsonText<Failure>(),
  weights: jsonText<Weights>(),
  boardId: uuid().references(() => boards.id, { onDelete: "set null" }),
  loop: jsonText<Loop>().notNull(),
  parentId: uuid().references(() => models.id, { onDelete: "set null" }),
  modelId: uuid().references(() => models.id, { onDelete: "set null" }),
  createdBy: text().notNull(),
  createdAt: createdAt(),
});

const jobId = () =>
  uuid()
    .notNull()
    .references(() => trainingJobs.id, { onDelete: "cascade" });

/** The log in pieces, without its progress bars. */
export const trainingLogs = pgTable(
  "training_logs",
  {
    jobId: jobId(),
    /** Where this piece ends in the cluster's log file. */
    position: bigint({ mode: "number" }).notNull(),
    text: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.position] })],
);

export const trainingPoints = pgTable(
  "training_points",
  {
    jobId: jobId(),
    stage: integer().notNull(),
    metric: text().$type<Metric>().notNull(),
    step: integer().notNull(),
    value: doublePrecision().notNull(),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.stage, table.metric, table.step] })],
);
