import { pgTable, text } from "drizzle-orm/pg-core";
import { createdAt, randomId } from "@/db/columns";
import type { Role } from "@/lib/core/access/permissions";

export const users = pgTable("users", {
  id: randomId(),
  email: text().notNull().unique(),
  name: text().notNull(),
  roles: text().array().$type<Role[]>().notNull(),
  createdAt: createdAt(),
});
