import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  customType,
  index,
  integer,
  pgTable,
  text,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import { bytes, createdAt, jsonText, randomId } from "@/db/columns";
import type { Decision, DocumentStatus, ProfileName } from "@/lib/core/corpus/document";
import type { Edition } from "@/lib/core/corpus/identity";
import { users } from "./accounts";

const tsvector = customType<{ data: string }>({ dataType: () => "tsvector" });

/** All trainers share every corpus. */
export const corpora = pgTable("corpora", {
  id: randomId(),
  name: text().notNull().unique(),
  profile: text().$type<ProfileName>().notNull().default("standard"),
  ocr: boolean().notNull().default(false),
  /** The latest job that read its files. */
  jobId: uuid(),
  createdBy: uuid().references(() => users.id),
  createdAt: createdAt(),
});

const corpusId = () =>
  uuid()
    .notNull()
    .references(() => corpora.id, { onDelete: "cascade" });

/** A file, zip or URL as it was handed in. */
export const corpusSources = pgTable(
  "corpus_sources",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    corpusId: corpusId(),
    path: text().notNull(),
    /** Where a command found it, which tells apart two files of one name. */
    origin: text(),
    /** The sender's name for this content, such as its hash. Null for a URL, or a zip that failed. */
    stamp: text(),
    size: bigint({ mode: "number" }),
    fileId: uuid(),
    state: text().$type<"uploading" | "waiting" | "read">().notNull(),
  },
  (table) => [unique().on(table.corpusId, table.path)],
);

/** One row for each path: a changed file keeps its id. */
export const corpusDocuments = pgTable(
  "corpus_documents",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    corpusId: corpusId(),
    file: text().notNull(),
    /** The original, kept so that it can be cleaned again. */
    fileId: uuid(),
    size: bigint({ mode: "number" }).notNull().default(0),
    /** SHA-256 of the original. */
    hash: text().notNull(),
    status: text().$type<DocumentStatus>().notNull(),
    failure: text(),
    /** The words with which the document restricts itself, and where they stand. */
    marking: text(),
    decision: text().$type<Decision>(),
    /** The document that it duplicates, or that supersedes it. */
    givesWayTo: integer(),
    /** Such as "AR"; null if not recognised. */
    type: text(),
    /** Such as "350-1". */
    number: text(),
    title: text().notNull(),
    /** An ISO date, or only its year and month. */
    date: text(),
    supersedes: jsonText<Edition[]>(),
    /** Null for a format without pages. */
    pages: integer(),
    emptyPages: integer().array().notNull().default([]),
    ocrPages: integer().array().notNull().default([]),
    tokens: integer().notNull().default(0),
    removedTokens: integer().notNull().default(0),
    /** MinHash of its words, for finding duplicates. */
    signature: bytes(),
    createdAt: createdAt(),
  },
  (table) => [unique().on(table.corpusId, table.file)],
);

export const corpusTexts = pgTable("corpus_texts", {
  documentId: integer()
    .primaryKey()
    .references(() => corpusDocuments.id, { onDelete: "cascade" }),
  /** Gzipped JSON of its blocks, kept and removed. */
  blocks: bytes().notNull(),
});

/** A chunk's id and text never change. One that a new reading lacks is retired, and stays readable. */
export const corpusChunks = pgTable(
  "corpus_chunks",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    corpusId: uuid().notNull(),
    documentId: integer().notNull(),
    position: integer().notNull(),
    /** The headings above it, outermost first, joined by " > ". */
    heading: text().notNull(),
    firstPage: integer(),
    lastPage: integer(),
    tokens: integer().notNull(),
    text: text().notNull(),
    retired: boolean().notNull().default(false),
    // PostgreSQL's parser reads "350-1" as 350 and -1, so dashes are made spaces on both sides of a search.
    search: tsvector().generatedAlwaysAs(
      sql`to_tsvector('english', replace(replace(heading || ' ' || text, '-', ' '), '/', ' '))`,
    ),
  },
  (table) => [
    index().on(table.corpusId, table.id),
    index().on(table.documentId),
    index().using("gin", table.search),
  ],
);

/** A document that is kept for evaluation, in whichever corpus it turns up. It outlasts its own corpus. */
export const reservations = pgTable("reservations", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  documentId: integer().notNull(),
  hash: text().notNull(),
  signature: bytes(),
  type: text(),
  number: text(),
});
