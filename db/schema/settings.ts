import { pgTable, text } from "drizzle-orm/pg-core";
import { jsonText } from "@/db/columns";

export const settings = pgTable("settings", {
  key: text().primaryKey(),
  value: jsonText<unknown>().notNull(),
});
