import { bigint, boolean, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { bytes, createdAt, randomId } from "@/db/columns";
import { users } from "./accounts";

export const files = pgTable("files", {
  id: randomId(),
  /** A label, never a path. */
  name: text().notNull(),
  /** Null until the last chunk is stored. */
  size: bigint({ mode: "number" }),
  ownerId: uuid().references(() => users.id),
  /** A corpus keeps its documents' files. Any other is deleted after a week. */
  kept: boolean().notNull().default(false),
  createdAt: createdAt(),
});

export const fileChunks = pgTable(
  "file_chunks",
  {
    fileId: uuid()
      .notNull()
      .references(() => files.id, { onDelete: "cascade" }),
    position: integer().notNull(),
    data: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.fileId, table.position] })],
);
