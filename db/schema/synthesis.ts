import { index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText } from "@/db/columns";
import type { ServerProfile } from "@/lib/core/inference/profile";
import type { Category } from "@/lib/core/synthesis/categories";
import type { Streak } from "@/lib/core/synthesis/early-stop";
import type { PairState, Rejection, Tally } from "@/lib/core/synthesis/outcomes";
import type { Recipe } from "@/lib/core/synthesis/recipe";
import { corpora } from "./corpus";
import { jobs } from "./jobs";

/** A model as it was when the job began. A replica that reports another identity is not asked. */
export interface FrozenModel {
  id: string;
  name: string;
  weights?: { profile: ServerProfile; identities: string[] };
}

export interface Usage {
  calls: number;
  promptTokens: number;
  replyTokens: number;
  /** Spent asking, without waits in the queue or pauses. */
  seconds: number;
}

/** One job that turns a corpus's chunks into questions and answers. All trainers share them. */
export const syntheses = pgTable("syntheses", {
  id: uuid()
    .primaryKey()
    .references(() => jobs.id),
  /** Null for a trial, which is never training data. */
  name: text().unique(),
  corpusId: uuid()
    .notNull()
    .references(() => corpora.id, { onDelete: "cascade" }),
  /** Types of publication; none means all. */
  types: text().array().notNull().default([]),
  /** The job ends once this many pairs are accepted. */
  target: integer(),
  recipe: jsonText<Recipe>().notNull(),
  /** Null when no category needs a model. */
  generator: jsonText<FrozenModel>(),
  judge: jsonText<FrozenModel>(),
  /** The usable chunks when it began; a trial takes only the first few. */
  chunkCount: integer().notNull(),
  /** Every chunk before this position is done. */
  doneThrough: integer().notNull().default(0),
  tally: jsonText<Tally>().notNull(),
  streak: jsonText<Streak>().notNull(),
  usage: jsonText<Usage>().notNull(),
  createdAt: createdAt(),
});

const synthesisId = () => uuid().references(() => syntheses.id, { onDelete: "cascade" });

/** The chunks in the order of work, which is shuffled, so that any first part is a fair sample. */
export const synthesisOrders = pgTable("synthesis_orders", {
  synthesisId: synthesisId().primaryKey(),
  chunkIds: integer().array().notNull(),
});

/** What became of one chunk in one category. */
export const syntheticPairs = pgTable(
  "synthetic_pairs",
  {
    synthesisId: synthesisId().notNull(),
    /** See `pairId`. */
    id: integer().notNull(),
    category: text().$type<Category>().notNull(),
    chunkId: integer().notNull(),
    documentId: integer().notNull(),
    state: text().$type<PairState>().notNull(),
    /** As generated; null if no attempt passed. */
    question: text(),
    answer: text(),
    /** A reviewer's wording, which stands in for the generated one. */
    editedQuestion: text(),
    editedAnswer: text(),
    /** What the judge said in passing it. */
    verdict: text(),
    rejections: jsonText<Rejection[]>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.synthesisId, table.id] }),
    index().on(table.synthesisId, table.state, table.id, table.category),
  ],
);
