import { boolean, index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { bytes, createdAt, jsonText } from "@/db/columns";
import type { Reason } from "@/lib/core/synthesis/outcomes";
import type { Brief } from "@/lib/core/task-building/briefs";
import type { DraftState } from "@/lib/core/task-building/drafts";
import type { ChoiceItem, Cited, Form, Item } from "@/lib/core/task-building/forms";
import type { ShortcutReport } from "@/lib/core/task-building/shortcuts";
import { datasets } from "./datasets";
import { jobs } from "./jobs";
import type { FrozenModel } from "./synthesis";

/**
 * The documents that a built dataset came from, for all its versions. They are copied here, and so
 * outlast the corpus. A dataset made from such a dataset gets the same rows.
 */
export const taskSources = pgTable(
  "task_sources",
  {
    datasetId: uuid()
      .notNull()
      .references(() => datasets.id, { onDelete: "cascade" }),
    documentId: integer().notNull(),
    /** SHA-256 of the original file, which is the same in any corpus. */
    hash: text().notNull(),
    /** MinHash of its words, which also finds it in another format. */
    signature: bytes(),
    /** Such as "FM 7-0, Training". */
    citation: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.datasetId, table.documentId] }), index().on(table.hash)],
);

/** One job that makes one task from a corpus. All evaluators share them. */
export const taskBuilds = pgTable("task_builds", {
  id: uuid()
    .primaryKey()
    .references(() => jobs.id),
  /** Of the task and its dataset. */
  name: text().notNull().unique(),
  form: text().$type<Form>().notNull(),
  /** The corpus may be deleted later. */
  corpusId: uuid().notNull(),
  corpusName: text().notNull(),
  reservedOnly: boolean().notNull(),
  size: integer().notNull(),
  seed: integer().notNull(),
  generator: jsonText<FrozenModel>(),
  judge: jsonText<FrozenModel>(),
  /** Servers that the operator named, which are cleared for this build alone. */
  clearedUrls: text().array().notNull(),
  /** How often the sources use each word, for measuring shortcuts in later versions. */
  wordCounts: jsonText<[string, number][]>(),
  /** Questions or drafts; null until the job has finished. */
  made: integer(),
  /** Null until there are questions, which for an exam is when the first drafts are approved. */
  datasetId: uuid().references(() => datasets.id, { onDelete: "cascade" }),
  /** As measured on that dataset version. */
  shortcuts: jsonText<ShortcutReport & { versionId: number }>(),
  createdBy: text().notNull(),
  createdAt: createdAt(),
});

const buildId = () =>
  uuid()
    .notNull()
    .references(() => taskBuilds.id, { onDelete: "cascade" });

/** The documents that a build read, as they were then. */
export const buildDocuments = pgTable(
  "build_documents",
  {
    buildId: buildId(),
    documentId: integer().notNull(),
    hash: text().notNull(),
    signature: bytes(),
    citation: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.buildId, table.documentId] })],
);

/** What the generator is to write, and what came of it. */
export const buildBriefs = pgTable(
  "build_briefs",
  {
    buildId: buildId(),
    position: integer().notNull(),
    /** Briefs of one pool are needed in equal numbers: true pairs, false pairs, or exam questions. */
    pool: integer().notNull(),
    brief: jsonText<Brief>().notNull(),
    state: text().$type<"waiting" | "passed" | "failed">().notNull().default("waiting"),
    item: jsonText<Item>(),
    /** What the judge said in passing it. */
    verdict: text(),
    rejections: text().$type<Reason>().array().notNull().default([]),
  },
  (table) => [primaryKey({ columns: [table.buildId, table.position] })],
);

/** Drafted exam questions. They are in no dataset, so no task can ask one before it is approved. */
export const examDrafts = pgTable(
  "exam_drafts",
  {
    buildId: buildId(),
    number: integer().notNull(),
    question: jsonText<Cited<ChoiceItem>>().notNull(),
    verdict: text().notNull(),
    state: text().$type<DraftState>().notNull().default("waiting"),
    reviewer: text(),
  },
  (table) => [primaryKey({ columns: [table.buildId, table.number] })],
);
