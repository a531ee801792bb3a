import { boolean, integer, pgTable, primaryKey, text, unique, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, randomId } from "@/db/columns";
import { users } from "./accounts";

export const datasets = pgTable("datasets", {
  id: randomId(),
  name: text().notNull().unique(),
  closeHold: boolean().notNull(),
  /** Null when the operator or the product added it: then it belongs to all evaluators. */
  ownerId: uuid().references(() => users.id),
  createdAt: createdAt(),
});

export interface SplitFacts {
  name: string;
  rows: number;
  columns: string[];
}

/** A question bank's rows are `{question, choices, answer}`, scored in split `test`, with examples in `dev`. */
export interface BankFacts {
  /** The columns that its scores are broken down by. */
  tagColumns: string[];
  /** Set when an exam keeps nearly every key in one place, so that its task must shuffle the options. */
  lopsided?: boolean;
}

/** Immutable. The row is written after all its data, so a version appears only when it is complete. */
export const datasetVersions = pgTable(
  "dataset_versions",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    datasetId: uuid()
      .notNull()
      .references(() => datasets.id),
    number: integer().notNull(),
    /** SHA-256 over the splits' names and rows. */
    hash: text().notNull(),
    splits: jsonText<SplitFacts[]>().notNull(),
    /** Where the rows came from: a file's name, or a Hub name with its commit. */
    origin: text().notNull(),
    bank: jsonText<BankFacts>(),
    /** For a repair, the version as imported: every row here is one of its rows, in the same order. */
    repairOf: integer(),
    createdAt: createdAt(),
  },
  (table) => [unique().on(table.datasetId, table.number)],
);

// The bulk tables have no foreign keys, whose checks would cost more than the inserts themselves.
export const datasetRows = pgTable(
  "dataset_rows",
  {
    versionId: integer().notNull(),
    split: text().notNull(),
    position: integer().notNull(),
    /** Unique in its version, and kept when a row is carried into the next one. */
    rowId: integer().notNull(),
    /** JSON text: `jsonb` would reorder keys and turn 2.0 into 2. */
    data: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.versionId, table.split, table.position] })],
);

export const datasetGrants = pgTable(
  "dataset_grants",
  {
    datasetId: uuid()
      .notNull()
      .references(() => datasets.id, { onDelete: "cascade" }),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    right: text().$type<"scores" | "questions" | "export">().notNull(),
  },
  (table) => [primaryKey({ columns: [table.datasetId, table.userId, table.right] })],
);
