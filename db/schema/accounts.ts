import { index, pgTable, text, unique, uuid } from "drizzle-orm/pg-core";
import { createdAt, moment, randomId } from "@/db/columns";
import type { Role } from "@/lib/core/access/permissions";

const roles = () => text().array().$type<Role[]>().notNull();

/** Users are disabled and never deleted, because their work and their audit records name them. */
export const users = pgTable(
  "users",
  {
    id: randomId(),
    /** In lower case. */
    email: text().notNull().unique(),
    name: text().notNull(),
    roles: roles(),
    passwordHash: text(),
    passwordSetAt: moment(),
    /** Newest first. */
    earlierPasswordHashes: text().array().notNull().default([]),
    /** Password attempts since the last right one. */
    failedAttempts: moment().array().notNull().default([]),
    lockedAt: moment(),
    oidcIssuer: text(),
    oidcSubject: text(),
    /** As the identity provider gave them at the last sign-in. */
    groups: text().array().notNull().default([]),
    /** Those of `roles` that are held only through `groups`. */
    groupRoles: roles().default([]),
    disabledAt: moment(),
    lastSignInAt: moment(),
    /** When the account was last made, enabled or used. */
    lastActiveAt: createdAt(),
    createdAt: createdAt(),
  },
  (table) => [unique().on(table.oidcIssuer, table.oidcSubject)],
);

const owner = () => uuid().references(() => users.id, { onDelete: "cascade" });

export const sessions = pgTable(
  "sessions",
  {
    id: randomId(),
    userId: owner().notNull(),
    method: text().$type<"password" | "oidc">().notNull(),
    previousSignInAt: moment(),
    lastActiveAt: createdAt(),
    createdAt: createdAt(),
  },
  (table) => [index().on(table.userId)],
);

export const apiTokens = pgTable("api_tokens", {
  id: randomId(),
  userId: owner().notNull(),
  name: text().notNull(),
  hash: text().notNull().unique(),
  roles: roles(),
  expiresAt: moment().notNull(),
  lastUsedAt: moment(),
  createdAt: createdAt(),
});

export const oneTimeLinks = pgTable("one_time_links", {
  hash: text().primaryKey(),
  /** Null for the link that makes the first administrator. */
  userId: owner(),
  expiresAt: moment().notNull(),
});
