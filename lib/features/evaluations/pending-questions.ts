import { eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { runs } from "@/db/schema/evaluations";
import type { PromptPrefix } from "@/lib/core/harness/question";
import type { Waiting } from "@/lib/core/runs/prefix-queue";
import { type BuiltQuestion, withPrefixes } from "@/lib/features/tasks";
import type { FoundRun } from "./runs";

export type PendingQuestion = BuiltQuestion & Waiting;

const PAGE_SIZE = 1000;

type Row = {
  prefixId: number;
  position: number;
  variant: number;
  subject: string | null;
  text: string;
  details: string;
  answered: boolean;
};

function lengthOf({ preamble, examples }: PromptPrefix): number {
  return examples.reduce((total, { text, answer }) => total + text.length + answer.length, preamble.length);
}

/** Neighbours that begin alike, as questions on one passage do, find more of their prompt in a server's cache. */
const byOpening = (a: Row, b: Row) =>
  a.prefixId - b.prefixId || Number(a.text > b.text) - Number(a.text < b.text);

function readPage(
  { id, promptSetId, sampleSize, done }: FoundRun["run"],
  after: number[],
  through?: number[],
): Promise<Row[]> {
  const sampled = sql`and position in (select unnest(sample_positions) from runs where id = ${id})`;
  const answered = sql`coalesce((select true from answers
    where run_id = ${id} and answers.position = page.position and answers.variant = page.variant), false)`;
  return inKeyOrder(db(), (tx) =>
    tx.execute<Row>(sql`
      select page.*, ${done > 0 ? answered : sql`false`} as answered from (
        select prefix_id as "prefixId", position, variant, subject, text, details from questions
        where prompt_set_id = ${promptSetId} and (prefix_id, position, variant) > ${after}
          ${through ? sql`and (prefix_id, position, variant) <= ${through}` : sql``}
          ${sampleSize === null ? sql`` : sampled}
        order by prefix_id, position, variant limit ${PAGE_SIZE}
      ) as page`),
  );
}

/** A run's unanswered questions, a page at a time, with those that share a prefix together. */
export async function* pendingQuestions(
  run: FoundRun["run"],
  stretch?: { after: number[]; through: number[] },
): AsyncGenerator<PendingQuestion[]> {
  let after = stretch?.after ?? run.answeredThrough ?? [-1, -1, -1];
  let allAnsweredSoFar = !stretch;
  for (;;) {
    const rows = await readPage(run, after, stretch?.through);
    const last = rows.at(-1);
    if (!last) return;
    after = [last.prefixId, last.position, last.variant];
    const open = rows.filter((row) => !row.answered);
    allAnsweredSoFar &&= open.length === 0;
    if (allAnsweredSoFar) {
      // The next step starts here, so a long run does not read its answered questions again and again.
      await db().update(runs).set({ answeredThrough: after }).where(eq(runs.id, run.id));
    }
    const built = await withPrefixes(run.promptSetId, open.sort(byOpening));
    yield built.map(({ prefix, question, row }) => ({
      prefix,
      question,
      prefixId: row.prefixId,
      prefixCost: lengthOf(prefix),
      cost: question.text.length,
    }));
    if (rows.length < PAGE_SIZE) return;
  }
}
