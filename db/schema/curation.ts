import { index, integer, pgTable, primaryKey, text, unique, uuid } from "drizzle-orm/pg-core";
import { bytes, createdAt, jsonText } from "@/db/columns";
import type { Breakdown, Recipe } from "@/lib/core/curation/recipe";
import type { Counts } from "@/lib/core/curation/selection";
import { datasets, datasetVersions } from "./datasets";
import { jobs } from "./jobs";

/** One model's embeddings of some columns of one split. They last as long as the dataset. */
export const embeddingSets = pgTable(
  "embedding_sets",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    versionId: integer()
      .notNull()
      .references(() => datasetVersions.id, { onDelete: "cascade" }),
    /** A hash of the split, the columns, the server and the model. Null once the server has other weights. */
    key: text(),
    /** Null for the built-in model. The set outlives its server. */
    serverId: uuid(),
    model: text().notNull(),
    /** The server's vector for one fixed text, which it must give again before it adds to the set. */
    fingerprint: jsonText<number[]>(),
  },
  (table) => [unique().on(table.versionId, table.key)],
);

export const embeddingBlocks = pgTable(
  "embedding_blocks",
  {
    setId: integer()
      .notNull()
      .references(() => embeddingSets.id, { onDelete: "cascade" }),
    /** Block n holds the rows from position 512 × n on. */
    block: integer().notNull(),
    width: integer().notNull(),
    /** A signed byte for each dimension of each row. */
    vectors: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.setId, table.block] })],
);

/** The filters' and topics' outcome, shared by curations that differ only in what they select. */
export const topicAnalyses = pgTable(
  "topic_analyses",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    setId: integer()
      .notNull()
      .references(() => embeddingSets.id, { onDelete: "cascade" }),
    /** A hash of the settings. */
    key: text().notNull(),
    breakdown: jsonText<Breakdown>().notNull(),
    /** Two bytes a row: its place in the table of topics by labels, or -1 if a filter dropped it. */
    cells: bytes().notNull(),
  },
  (table) => [unique().on(table.setId, table.key)],
);

export const curations = pgTable(
  "curations",
  {
    /** The job that makes it. */
    id: uuid()
      .primaryKey()
      .references(() => jobs.id),
    name: text().notNull(),
    setId: integer()
      .notNull()
      .references(() => embeddingSets.id, { onDelete: "cascade" }),
    recipe: jsonText<Recipe>().notNull(),
    /** These four are null until it is done. */
    analysisId: integer().references(() => topicAnalyses.id, { onDelete: "cascade" }),
    datasetId: uuid().references(() => datasets.id, { onDelete: "cascade" }),
    selected: jsonText<Counts>(),
    /** The source's positions of a few selected records of each topic. */
    examples: jsonText<number[][]>(),
    createdBy: text().notNull(),
    createdAt: createdAt(),
  },
  (table) => [index().on(table.setId), index().on(table.datasetId)],
);
