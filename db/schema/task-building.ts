import { index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { bytes } from "@/db/columns";
import { datasets } from "./datasets";

/**
 * The documents that a built dataset came from, for all its versions. They are copied here, and so
 * outlast the corpus. A dataset made from such a dataset gets the same rows.
 */
export const taskSources = pgTable(
  "task_sources",
  {
    datasetId: uuid()
      .notNull()
      .references(() => datasets.id, { onDelete: "cascade" }),
    documentId: integer().notNull(),
    /** SHA-256 of the original file, which is the same in any corpus. */
    hash: text().notNull(),
    /** MinHash of its words, which also finds it in another format. */
    signature: bytes(),
    /** Such as "FM 7-0, Training". */
    citation: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.datasetId, table.documentId] }), index().on(table.hash)],
);
