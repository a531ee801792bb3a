import { index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { bytes, createdAt, jsonText } from "@/db/columns";
import type { GateReport } from "@/lib/core/training-data/recipe";
import { datasetVersions } from "./datasets";
import { jobs } from "./jobs";
import { models } from "./models";
import { taskVersions } from "./tasks";

/** The rows of a training set or of a preference dataset. */
const trainingData = (onDelete: "cascade" | "no action") =>
  integer()
    .notNull()
    .references(() => datasetVersions.id, { onDelete });

/** What a training job reads, which therefore cannot be deleted. */
export const jobTrainingData = pgTable(
  "job_training_data",
  {
    jobId: uuid()
      .notNull()
      .references(() => jobs.id, { onDelete: "cascade" }),
    versionId: trainingData("no action"),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.versionId] })],
);

/** What a model was trained on. It also has all that its ancestors were trained on. */
export const modelTrainingData = pgTable(
  "model_training_data",
  {
    modelId: uuid()
      .notNull()
      .references(() => models.id, { onDelete: "cascade" }),
    versionId: trainingData("no action"),
    /** The administrator who said so. Null when a training job recorded it. */
    declaredBy: text(),
    /** The name of the ancestor that it was copied from, so that it outlasts the link between them. */
    inheritedFrom: text(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.modelId, table.versionId] }), index().on(table.versionId)],
);

/** The documents behind a training set's rows. They are copied here, and so outlast the corpus. */
export const trainingDocuments = pgTable(
  "training_documents",
  {
    versionId: trainingData("cascade"),
    documentId: integer().notNull(),
    file: text().notNull(),
    /** As in `corpus_documents`. The hash is empty if the document was gone already. */
    hash: text().notNull(),
    signature: bytes(),
    type: text(),
    number: text(),
  },
  (table) => [primaryKey({ columns: [table.versionId, table.documentId] })],
);

/** Both sides are immutable, so a pair is checked once. A pair without a row is not checked yet. */
export const taskOverlaps = pgTable(
  "task_overlaps",
  {
    versionId: trainingData("cascade"),
    taskVersionId: uuid()
      .notNull()
      .references(() => taskVersions.id, { onDelete: "cascade" }),
    /** How many of the task's questions the data quotes, and how many of its source documents it drew on. */
    questions: integer().notNull(),
    documents: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.versionId, table.taskVersionId] })],
);

/** The gate's latest finding on some training data. It holds while the evaluation data stays the same. */
export const gateChecks = pgTable("gate_checks", {
  versionId: trainingData("cascade").primaryKey(),
  fingerprint: text().notNull(),
  stopped: integer().notNull(),
  findings: jsonText<GateReport>().notNull(),
  /** The characters in its longest row. */
  longest: integer().notNull(),
});
