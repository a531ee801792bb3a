import { type AnyPgColumn, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, moment, randomId } from "@/db/columns";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { users } from "./accounts";

export const servers = pgTable("servers", {
  id: randomId(),
  url: text().notNull().unique(),
  encryptedKey: text(),
  /** When an administrator cleared it for close-hold questions. */
  clearedAt: moment(),
  createdAt: createdAt(),
});

export const models = pgTable("models", {
  id: randomId(),
  name: text().notNull().unique(),
  kind: text().$type<"base" | "fine-tuned">().notNull(),
  parentId: uuid().references((): AnyPgColumn => models.id, { onDelete: "set null" }),
  /** The trainer who may evaluate it. */
  ownerId: uuid().references(() => users.id),
  /** The name that its servers know it by or, on the built-in runner, its Hub name or path. */
  reference: text().notNull(),
  hosting: text().$type<"server" | "built-in">().notNull(),
  profile: jsonText<ServerProfile>(),
  probedAt: moment(),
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
      .references(() => servers.id),
  },
  (table) => [primaryKey({ columns: [table.modelId, table.serverId] })],
);
