import { index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText } from "@/db/columns";
import type { Action, Ground } from "@/lib/core/review/decisions";
import type { Reason, ReasonKind } from "@/lib/core/review/suspect";
import { datasets, datasetVersions } from "./datasets";

/** The latest ranking of a task's questions. */
export const reviewQueues = pgTable("review_queues", {
  taskName: text().primaryKey(),
  datasetVersionId: integer()
    .notNull()
    .references(() => datasetVersions.id, { onDelete: "cascade" }),
  definitionHash: text().notNull(),
  /** The runs whose answers were counted, one for each model. */
  runIds: integer().array().notNull(),
  questions: integer().notNull(),
});

export const reviewSuspects = pgTable(
  "review_suspects",
  {
    taskName: text()
      .notNull()
      .references(() => reviewQueues.taskName, { onDelete: "cascade" }),
    rank: integer().notNull(),
    position: integer().notNull(),
    kinds: text().$type<ReasonKind>().array().notNull(),
    reasons: jsonText<Reason[]>().notNull(),
    votes: jsonText<number[]>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.taskName, table.rank] }),
    index().on(table.taskName, table.position),
  ],
);

/** Changes that wait to be applied, and the questions found fine. */
export const reviewDecisions = pgTable(
  "review_decisions",
  {
    datasetId: uuid()
      .notNull()
      .references(() => datasets.id, { onDelete: "cascade" }),
    taskName: text().notNull(),
    rowId: integer().notNull(),
    /** The row as the reviewer saw it. A decision says nothing of a row that has changed since. */
    seen: text().notNull(),
    action: text().$type<Action>().notNull(),
    /** The new row, for a change. */
    data: text(),
    why: text().$type<Ground>(),
    reviewer: text().notNull(),
    createdAt: createdAt(),
  },
  (table) => [primaryKey({ columns: [table.datasetId, table.taskName, table.rowId] })],
);
