import { bigint, index, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { createdAt } from "@/db/columns";

/** Append-only, by a trigger. It has no foreign keys: a record outlives what it speaks of. */
export const auditLog = pgTable(
  "audit_log",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    at: createdAt(),
    actorId: uuid(),
    actor: text().notNull(),
    address: text(),
    action: text().notNull(),
    objectId: text(),
    objectName: text(),
    outcome: text().$type<"done" | "refused">().notNull(),
    details: jsonb().$type<Record<string, unknown>>().notNull(),
  },
  (table) => [index().on(table.objectId, table.id)],
);
