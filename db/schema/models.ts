import {
  type AnyPgColumn,
  boolean,
  doublePrecision,
  pgTable,
  primaryKey,
  text,
  uuid,
} from "drizzle-orm/pg-core";
import { createdAt, jsonText, moment, randomId } from "@/db/columns";
import type { TopToken } from "@/lib/core/inference/model";
import type { ServerProfile } from "@/lib/core/inference/profile";
import type { Tunnel } from "@/lib/core/slurm/served-address";
import { users } from "./accounts";
import { clusters } from "./clusters";

export const servers = pgTable("servers", {
  id: randomId(),
  url: text().notNull().unique(),
  encryptedKey: text(),
  /** Set while it is only a proposal, which is never contacted. */
  proposedAt: moment(),
  /** Set while a request for clearance waits. */
  clearanceAskedAt: moment(),
  /** Who made the waiting proposal or request, and what they said. */
  askedBy: text(),
  note: text(),
  /** When an administrator cleared it for close-hold questions. */
  clearedAt: moment(),
  clearedBy: text(),
  /** Set for a model's place on a cluster, whose URL is only a name and whose clearance is the cluster's. */
  clusterId: uuid().references(() => clusters.id, { onDelete: "cascade" }),
  /** Set while a Slurm job serves it. */
  tunnel: jsonText<Tunnel>(),
  /** What that job served: the weights' checksum or, where it could not be taken, their Hub name. */
  weights: text(),
  createdAt: createdAt(),
});

export const models = pgTable("models", {
  id: randomId(),
  name: text().notNull().unique(),
  kind: text().$type<"base" | "fine-tuned">().notNull(),
  parentId: uuid().references((): AnyPgColumn => models.id, { onDelete: "set null" }),
  /** Its size in billions of parameters, and its licence, as an administrator entered them. */
  billions: doublePrecision(),
  licence: text(),
  /** The trainer who may evaluate it. */
  ownerId: uuid().references(() => users.id),
  /** The name that its first server knew it by or, on the built-in runner, its Hub name or path. */
  reference: text().notNull(),
  hosting: text().$type<"server" | "built-in">().notNull(),
  /** What all of its replicas can do. */
  profile: jsonText<ServerProfile>(),
  /** How its weights continue one fixed text, which a new replica must match. */
  fingerprint: jsonText<TopToken[]>(),
  /** The last probe found only other weights where this model was. */
  displaced: boolean().notNull().default(false),
  probedAt: moment(),
  /** A removed model that has results is kept for them. */
  archivedAt: moment(),
  createdAt: createdAt(),
});

export const modelReplicas = pgTable(
  "model_replicas",
  {
    modelId: uuid()
      .notNull()
      .references(() => models.id, { onDelete: "cascade" }),
    serverId: uuid()
      .notNull()
      .references(() => servers.id, { onDelete: "cascade" }),
    /** The name that this server knows the model by. */
    servedName: text().notNull(),
    /** What this server did when it last had the model's weights. */
    profile: jsonText<ServerProfile>().notNull(),
    /** At the last probe it served other weights, so it gets no questions. */
    displaced: boolean().notNull().default(false),
    /** Why the last probe got no answer. */
    problem: text(),
  },
  (table) => [primaryKey({ columns: [table.modelId, table.serverId] })],
);
