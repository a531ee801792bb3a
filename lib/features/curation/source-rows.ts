import { and, between, eq, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { column } from "@/db/rows";
import { datasetRows } from "@/db/schema/datasets";
import { textOf } from "@/lib/core/curation/filters";
import { Refusal } from "@/lib/core/errors";
import type { FoundCuration } from "./find-curation";

const PAGE_ROWS = 2000;

/** The source's rows at these rising positions, as JSON text, a page at a time. */
export async function* rowsAt(
  { version, curation }: FoundCuration,
  positions: number[],
  on: Database = db(),
) {
  const { versionId, split, position, data } = datasetRows;
  for (let from = 0; from < positions.length; from += PAGE_ROWS) {
    const page = positions.slice(from, from + PAGE_ROWS);
    const wanted = sql`${position} = any(${column("int", page)})`;
    // A fresh version has no statistics, and without the range the planner might read all of it.
    const range = between(position, page[0] ?? 0, page.at(-1) ?? 0);
    const rows = await on
      .select({ position, data })
      .from(datasetRows)
      .where(and(eq(versionId, version.id), eq(split, curation.recipe.split), range, wanted))
      .orderBy(position);
    if (rows.length < page.length)
      throw new Refusal("conflict", "The dataset was deleted during the curation.");
    yield rows;
  }
}

/** The text that topics are found in, for each of these rising positions. */
export async function* textsAt(found: FoundCuration, positions: number[]) {
  for await (const rows of rowsAt(found, positions)) {
    for (const { position, data } of rows)
      yield { position, text: textOf(JSON.parse(data), found.curation.recipe.text) };
  }
}
