import { pgTable, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, randomId } from "@/db/columns";
import type { Role } from "@/lib/core/access/permissions";
import { users } from "./accounts";

export const boards = pgTable("boards", {
  id: randomId(),
  /** Not unique: a clash would tell an outsider that a board exists. */
  name: text().notNull(),
  description: text().notNull(),
  /** Task names, so that a board follows a task through its versions. */
  tasks: text().array().notNull(),
  modelIds: uuid().array().notNull(),
  /** What people score, from 0 to 1, to place the models among. */
  references: jsonText<{ name: string; task: string; value: number }[]>()
    .notNull()
    .$defaultFn(() => []),
  /** The audience: whoever holds one of these roles, and these users. */
  roles: text().array().$type<Role[]>().notNull(),
  userIds: uuid().array().notNull(),
  /** Null for the operator. */
  makerId: uuid().references(() => users.id),
  createdAt: createdAt(),
});
