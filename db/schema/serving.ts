import { index, integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, moment, randomId } from "@/db/columns";
import type { SlurmStatus } from "@/lib/core/slurm/states";
import { users } from "./accounts";
import { clusters } from "./clusters";
import { jobs } from "./jobs";
import { models } from "./models";

/** One spell of serving a model as a Slurm job. */
export const servings = pgTable(
  "servings",
  {
    id: randomId(),
    clusterId: uuid()
      .notNull()
      .references(() => clusters.id, { onDelete: "cascade" }),
    ownerId: uuid().references(() => users.id),
    jobId: uuid()
      .notNull()
      .references(() => jobs.id),
    /** A folder on the cluster, or a Hub name. */
    weights: text().notNull(),
    /** Of the weights, configuration, tokenizer and chat template, as the job found them. */
    checksum: text(),
    /** These three describe the model if it turns out to be new. */
    name: text().notNull(),
    kind: text().$type<"base" | "fine-tuned">().notNull(),
    parentId: uuid().references(() => models.id, { onDelete: "set null" }),
    modelId: uuid().references(() => models.id, { onDelete: "set null" }),
    gpus: integer().notNull(),
    minutes: integer().notNull(),
    encryptedKey: text().notNull(),
    status: text().$type<"starting" | "ready" | "stopping" | "ended" | "failed">().notNull(),
    /** What it waits for, or why it ended. Never a line of its log. */
    message: text(),
    slurmId: text(),
    slurm: jsonText<SlurmStatus>(),
    createdAt: createdAt(),
    /** From then on it may have been sent questions. */
    readyAt: moment(),
    finishedAt: moment(),
  },
  (table) => [index().on(table.ownerId, table.createdAt), index().on(table.jobId)],
);
