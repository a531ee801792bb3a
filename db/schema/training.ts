import { bigint, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, moment } from "@/db/columns";
import type { Curve } from "@/lib/core/training/curves";
import type { Failure, Loop, Phase, SlurmView, Weights } from "@/lib/core/training/job-state";
import { jobs } from "./jobs";
import { models } from "./models";

/** All trainers see every training job. */
export const trainingJobs = pgTable("training_jobs", {
  /** The job that sees it through. */
  id: uuid()
    .primaryKey()
    .references(() => jobs.id),
  name: text().notNull().unique(),
  clusterId: uuid().notNull(),
  request: jsonText<unknown>().notNull(),
  /** Each stage's Axolotl YAML, and the batch script, as they were sent. */
  configs: jsonText<string[]>().notNull(),
  script: text().notNull(),
  /** Its folder on the cluster. Null for a job that is submitted by hand. */
  folder: text(),
  phase: text().$type<Phase>().notNull(),
  /** Each resume is a new Slurm job in the same folder. */
  attempt: integer().notNull().default(1),
  slurm: jsonText<SlurmView>(),
  cancelAskedAt: moment(),
  /** How much of the cluster's log file has been read. */
  logBytes: bigint({ mode: "number" }).notNull().default(0),
  curves: jsonText<Curve[]>().notNull(),
  failure: jsonText<Failure>(),
  weights: jsonText<Weights>(),
  loop: jsonText<Loop>(),
  modelId: uuid().references(() => models.id, { onDelete: "set null" }),
  createdBy: text().notNull(),
  createdAt: createdAt(),
});

export const trainingLogs = pgTable(
  "training_logs",
  {
    jobId: uuid()
      .notNull()
      .references(() => trainingJobs.id, { onDelete: "cascade" }),
    /** Where this piece ends in the cluster's log file. */
    position: bigint({ mode: "number" }).notNull(),
    text: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.position] })],
);
