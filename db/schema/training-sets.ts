import { integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText } from "@/db/columns";
import type { ExampleKind } from "@/lib/core/training-data/example";
import type { Recipe, Report } from "@/lib/core/training-data/recipe";
import { datasetVersions } from "./datasets";
import { jobs } from "./jobs";

/** All trainers share every set. One that has its version never changes again. */
export const trainingSets = pgTable("training_sets", {
  /** The job that builds it. */
  id: uuid()
    .primaryKey()
    .references(() => jobs.id),
  name: text().notNull().unique(),
  kind: text().$type<ExampleKind>().notNull(),
  recipe: jsonText<Recipe>().notNull(),
  /** Its rows, in the splits "train" and "validation". Null until it is built. */
  versionId: integer().references(() => datasetVersions.id),
  report: jsonText<Report>(),
  createdBy: text().notNull(),
  createdAt: createdAt(),
});
