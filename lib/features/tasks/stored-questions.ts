import { and, eq, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { column, jsonColumn, storable } from "@/db/rows";
import { promptPrefixes, type questions } from "@/db/schema/tasks";
import type { PromptPrefix, Question } from "@/lib/core/harness/question";
import type { BuiltQuestion } from "@/lib/core/harness/question-builder";

type QuestionRow = Omit<typeof questions.$inferSelect, "promptSetId" | "prefixId">;

/** Prefixes that recur are few. Past this many they are drawn at random, and not worth remembering. */
const PREFIXES_REMEMBERED = 5000;

function toRow({ position, variant, subject, text, ...details }: Question): QuestionRow {
  const searchable = storable(text);
  // A prompt is exact even where its text holds characters that a text column cannot.
  const exact = searchable === text ? details : { ...details, text };
  return {
    position,
    variant,
    subject: subject && storable(subject),
    text: searchable,
    details: JSON.stringify(exact),
  };
}

function questionFrom({ position, variant, subject, text, details }: QuestionRow): Question {
  return { position, variant, subject, text, ...JSON.parse(details) };
}

/** Gives a function that stores a prompt set's questions, page after page, and each distinct prefix once. */
export function createQuestionWriter(tx: Database, promptSetId: number) {
  const idByObject = new WeakMap<PromptPrefix, number>();
  const idByText = new Map<string, number>();
  let prefixCount = 0;

  return async (built: BuiltQuestion[]): Promise<void> => {
    const firstNewId = prefixCount;
    const fresh: string[] = [];
    function idOf(prefix: PromptPrefix): number {
      let id = idByObject.get(prefix);
      if (id !== undefined) return id;
      const text = JSON.stringify(prefix);
      id = idByText.get(text);
      if (id === undefined) {
        id = prefixCount++;
        fresh.push(text);
        if (idByText.size < PREFIXES_REMEMBERED) idByText.set(text, id);
      }
      idByObject.set(prefix, id);
      return id;
    }
    const prefixIds = built.map(({ prefix }) => idOf(prefix));
    const rows = built.map(({ question }) => toRow(question));
    const field = (type: "int" | "text", name: keyof QuestionRow) =>
      column(
        type,
        rows.map((row) => row[name]),
      );
    await tx.execute(sql`
      with new_prefixes as (
        insert into prompt_prefixes (prompt_set_id, id, prefix)
        select ${promptSetId}, ${firstNewId} + n - 1, prefix
        from unnest(${jsonColumn(fresh)}) with ordinality as given (prefix, n)
      )
      insert into questions (prompt_set_id, prefix_id, position, variant, subject, text, details)
      select ${promptSetId}, * from unnest(
        ${column("int", prefixIds)}, ${field("int", "position")}, ${field("int", "variant")},
        ${field("text", "subject")}, ${field("text", "text")}, ${jsonColumn(rows.map((row) => row.details))})`);
  };
}

/** Pairs stored questions with their prefixes, reading each prefix once. */
export async function withPrefixes<Row extends QuestionRow & { prefixId: number }>(
  promptSetId: number,
  rows: Row[],
): Promise<(BuiltQuestion & { row: Row })[]> {
  if (rows.length === 0) return [];
  const ids = column("int", [...new Set(rows.map((row) => row.prefixId))]);
  const found = await db()
    .select()
    .from(promptPrefixes)
    .where(and(eq(promptPrefixes.promptSetId, promptSetId), sql`${promptPrefixes.id} = any(${ids})`));
  const prefixes = new Map(found.map(({ id, prefix }) => [id, prefix]));
  return rows.map((row) => {
    const prefix = prefixes.get(row.prefixId);
    if (!prefix) throw new Error(`Prompt set ${promptSetId} lacks prefix ${row.prefixId}.`);
    return { row, prefix, question: questionFrom(row) };
  });
}
