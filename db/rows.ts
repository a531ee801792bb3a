import { type SQL, sql } from "drizzle-orm";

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

/** The one row that a statement must return. */
export function only<Row>(rows: Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("The statement returned no row.");
  return row;
}
