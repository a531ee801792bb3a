import { and, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { columnOf, descends, wordsOf } from "@/lib/core/listing";
import { containing } from "./rows";

/** True where every word of the search stands in one of the fields. */
export function matching(search: string, ...fields: SQLWrapper[]): SQL | undefined {
  const text = sql`concat_ws(' ', ${sql.join(fields, sql`, `)})`;
  return and(...wordsOf(search).map((word) => sql`${text} ilike ${containing(word)}`));
}

export function ordered(sort: string, columns: Record<string, SQLWrapper>): SQL {
  return sql`${columns[columnOf(sort)]} ${descends(sort) ? sql`desc` : sql`asc`}`;
}
