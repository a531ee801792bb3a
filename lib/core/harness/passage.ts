import { createHash } from "node:crypto";
import { str } from "@/lib/core/python/print";
import type { TaskDefinition } from "./definition";
import type { Columns, Field } from "./fields";
import type { Question } from "./question";

const USUAL_COLUMNS = ["passage", "context", "article", "paragraph", "story"];

/** Names the passage of a row. Unless the file says where it is, it is a usual column that the prompt shows. */
export function compilePassage(
  { passageColumn, templates }: TaskDefinition,
  columns: Columns,
): Field<Pick<Question, "passage">> {
  const words = new Set(String(templates.text).match(/\w+/g));
  const name =
    passageColumn ??
    columns.names.find((column) => USUAL_COLUMNS.includes(column.toLowerCase()) && words.has(column));
  if (name === undefined) return () => ({});
  const column = columns.column("passage_column", name);
  return (row) => {
    const text = str(column(row) ?? "").trim();
    return { passage: text && createHash("sha256").update(text).digest("base64url").slice(0, 12) };
  };
}
