import { isNotNull } from "drizzle-orm";
import {
  type AnyPgColumn,
  bigint,
  boolean,
  doublePrecision,
  index,
  integer,
  pgTable,
  primaryKey,
  text,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import { createdAt, jsonText, moment, randomId } from "@/db/columns";
import type { RefusalCode } from "@/lib/core/errors";
import type { JobStatus } from "@/lib/core/jobs/progress";
import { users } from "./accounts";

export const jobs = pgTable(
  "jobs",
  {
    id: randomId(),
    kind: text().notNull(),
    input: jsonText<unknown>().notNull(),
    result: jsonText<unknown>(),
    status: text().$type<JobStatus>().notNull().default("queued"),
    /** Run by the command that started it, not by the queue. */
    attended: boolean().notNull(),
    stage: text().notNull().default("Waiting for a worker"),
    unit: text().notNull().default(""),
    done: bigint({ mode: "number" }).notNull().default(0),
    total: bigint({ mode: "number" }),
    /** Why it is paused, or why it failed. */
    message: text(),
    failureCode: text().$type<RefusalCode>(),
    createdBy: uuid().references(() => users.id),
    createdAt: createdAt(),
    resumedAt: createdAt(),
    finishedAt: moment(),
    /** When a cancelled or failed job is next to be cleaned up after. Null once that is done. */
    cleanUpAt: moment(),
    /** The job whose step started this one, and the name that it has there. */
    parentId: uuid().references((): AnyPgColumn => jobs.id, { onDelete: "set null" }),
    childName: text(),
  },
  (table) => [
    index().on(table.status),
    index().on(table.kind, table.createdAt),
    index().on(table.cleanUpAt).where(isNotNull(table.cleanUpAt)),
    unique().on(table.parentId, table.childName),
  ],
);

export const jobBatches = pgTable(
  "job_batches",
  {
    jobId: uuid()
      .notNull()
      .references(() => jobs.id, { onDelete: "cascade" }),
    key: text().notNull(),
    /** Batches that name the same resource wait for one another in the queue. */
    resource: text(),
    /** Only the queue message with this number counts, so a batch never has two chains of steps. */
    ticket: integer().notNull().default(0),
    finished: boolean().notNull().default(false),
    pauseReason: text(),
    /** Steps in a row that ended in an unexpected error. */
    crashes: integer().notNull().default(0),
    workedSeconds: doublePrecision().notNull().default(0),
    /** The key of the batch that was split, which counts as finished for as long as it has parts. */
    partOf: text(),
    /** Its parts have just finished, so its next step does not split it again. */
    rejoined: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.key] })],
);
