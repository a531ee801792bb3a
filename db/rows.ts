import { type Column, eq, type SQL, sql } from "drizzle-orm";
import type { PgInsertValue, PgTable } from "drizzle-orm/pg-core";
import { looksLikeId } from "@/lib/core/input-rules";
import type { Database } from "./client";

/** PostgreSQL's text holds neither NUL nor half a surrogate pair. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\uFFFD");
}

/** A whole column of a bulk insert as one parameter, for `unnest`: far cheaper than a list of rows. */
export function column(type: "int" | "text" | "uuid", values: (string | number | null)[]): SQL {
  return sql`${sql.param(values)}::${sql.raw(type)}[]`;
}

/** The same for JSON texts, sent as lines: an array would escape every quotation mark. */
export function jsonColumn(texts: (string | undefined)[]): SQL {
  return sql`string_to_array(${texts.join("\n")}, E'\n', '')`;
}

/** A pattern for ILIKE that matches the text itself, wherever it stands. */
export function containing(text: string): string {
  return `%${storable(text).replace(/[\\%_]/g, "\\$&")}%`;
}

/** The row that a user means by its id or its name. */
export function namedBy(table: { id: Column; name: Column }, nameOrId: string): SQL {
  return eq(looksLikeId(nameOrId) ? table.id : table.name, storable(nameOrId));
}

/** A statement takes at most 65,535 parameters. */
const INSERTED_AT_ONCE = 1000;

export async function insertAll<Table extends PgTable>(
  tx: Database,
  table: Table,
  rows: PgInsertValue<Table>[],
) {
  for (let from = 0; from < rows.length; from += INSERTED_AT_ONCE)
    await tx.insert(table).values(rows.slice(from, from + INSERTED_AT_ONCE));
}

/** The one row that a statement must return. */
export function only<Row>(rows: Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("The statement returned no row.");
  return row;
}
