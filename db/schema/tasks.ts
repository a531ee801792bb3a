import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, text, unique, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, randomId } from "@/db/columns";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import type { PromptPrefix } from "@/lib/core/harness/question";
import type { Retrieval } from "@/lib/core/harness/retrieval";
import type { TaskShape } from "@/lib/core/scoring/shape";
import { users } from "./accounts";
import { datasets, datasetVersions } from "./datasets";

/** The task and group files that users stored. The shipped ones are read from tasks/. */
export const tasks = pgTable("tasks", {
  id: randomId(),
  name: text().notNull().unique(),
  source: text().notNull(),
  /** The stored copy of the host files that the source names, which the portal never reads itself. */
  datasetId: uuid().references(() => datasets.id),
  /** Null when the operator added it: then it belongs to all evaluators. */
  ownerId: uuid().references(() => users.id),
  /** Who wrote the source as it stands. The task reads only data that they may read. */
  authorId: uuid().references(() => users.id),
  updatedAt: createdAt(),
});

/** Which rows the host's files gave, so that the same bytes are not parsed for every run. Only a cache. */
export const parsedFiles = pgTable("parsed_files", {
  fingerprint: text().primaryKey(),
  /** As in `dataset_versions`. */
  rowsHash: text().notNull(),
});

/** Immutable: a definition with its data. Every score belongs to one. */
export const taskVersions = pgTable(
  "task_versions",
  {
    id: randomId(),
    taskName: text().notNull(),
    number: integer().notNull(),
    hash: text().notNull(),
    source: text().notNull(),
    definition: jsonText<TaskDefinition>().notNull(),
    datasetVersionId: integer()
      .notNull()
      .references(() => datasetVersions.id),
    createdAt: createdAt(),
  },
  (table) => [unique().on(table.taskName, table.number), unique().on(table.hash)],
);

/** A task version's rendered questions at one number of examples, shared by all its runs. */
export const promptSets = pgTable(
  "prompt_sets",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    taskVersionId: uuid()
      .notNull()
      .references(() => taskVersions.id),
    shots: integer().notNull(),
    rotated: boolean().notNull(),
    /** Set when each question comes with passages from a corpus. Such a set holds only the questions sampled. */
    retrieval: jsonText<Retrieval>(),
    /** Tells apart the corpus's contents, the number of passages and the sample. Empty for a closed book. */
    retrievalKey: text().notNull().default(""),
    /** Rows, not counting their rotations. */
    size: integer().notNull(),
    subjects: jsonText<string[]>().notNull(),
    shape: jsonText<TaskShape>().notNull(),
  },
  (table) => [
    unique("prompt_sets_rendering").on(table.taskVersionId, table.shots, table.rotated, table.retrievalKey),
  ],
);

export const promptPrefixes = pgTable(
  "prompt_prefixes",
  {
    promptSetId: integer().notNull(),
    id: integer().notNull(),
    prefix: jsonText<PromptPrefix>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.promptSetId, table.id] })],
);

export const questions = pgTable(
  "questions",
  {
    promptSetId: integer().notNull(),
    position: integer().notNull(),
    variant: integer().notNull(),
    prefixId: integer().notNull(),
    subject: text(),
    text: text().notNull(),
    /** The question's other fields, as JSON. */
    details: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.promptSetId, table.position, table.variant] }),
    // The condition always holds, and keeps the index for queries that state it. Without statistics on a new
    // set, the planner would also look questions up by position here, and read the whole set for each.
    index("questions_by_prefix")
      .on(table.promptSetId, table.prefixId, table.position, table.variant)
      .where(sql`prefix_id <> -1`),
  ],
);
