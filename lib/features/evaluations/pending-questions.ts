import { eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { runs } from "@/db/schema/evaluations";
import type { PromptPrefix } from "@/lib/core/harness/question";
import type { BuiltQuestion } from "@/lib/core/harness/question-builder";
import type { Waiting } from "@/lib/core/runs/prefix-queue";
import { withPrefixes } from "@/lib/features/tasks";
import type { FoundRun } from "./runs";

export type PendingQuestion = BuiltQuestion & Waiting;

/** A run's questions from one place in asking order up to, but without, another. */
export type Cut = { from: number; to: number };

const PAGE_SIZE = 1000;
const BEFORE_ALL = [-1, -1, -1];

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

type Run = FoundRun["run"];

/** The run's questions after a key, in asking order, each marked with whether it has its answer. */
function questionsAfter({ id, promptSetId, sampleSize, done }: Run, after: number[], through?: number[]) {
  const sampled = sql`and position in (select unnest(sample_positions) from runs where id = ${id})`;
  const answered = sql`coalesce((select true from answers
    where run_id = ${id} and answers.position = questions.position and answers.variant = questions.variant), false)`;
  return sql`
    select prefix_id as "prefixId", position, variant, subject, text, details,
      ${done > 0 ? answered : sql`false`} as answered
    from questions
    where prompt_set_id = ${promptSetId} and prefix_id <> -1 and (prefix_id, position, variant) > ${after}
      ${through ? sql`and (prefix_id, position, variant) <= ${through}` : sql``}
      ${sampleSize === null ? sql`` : sampled}
    order by prefix_id, position, variant`;
}

async function keyAt(run: Run, place: number): Promise<number[] | undefined> {
  if (place < 0) return BEFORE_ALL;
  const [found] = await inKeyOrder(db(), (tx) =>
    tx.execute<{ key: number[] }>(sql`
      select array["prefixId", position, variant] as key
      from (${questionsAfter(run, BEFORE_ALL)} offset ${place} limit 1) as question`),
  );
  return found?.key;
}

/** The key just before the first unanswered question, found without sending the answered ones here. */
async function skipAnswered(run: Run, after = BEFORE_ALL, through?: number[]): Promise<number[] | undefined> {
  if (run.done === 0) return after;
  const [first] = await inKeyOrder(db(), (tx) =>
    tx.execute<{ key: number[] }>(sql`
      select array["prefixId", position, variant - 1] as key from (${questionsAfter(run, after, through)}) as later
      where not answered order by "prefixId", position, variant limit 1`),
  );
  // The next turn looks from here, so a long run does not pass its answered questions again and again.
  if (first && !through)
    await db().update(runs).set({ answeredThrough: first.key }).where(eq(runs.id, run.id));
  return first?.key;
}

/** A run's unanswered questions, a page at a time, with those that share a prefix together. */
export async function* pendingQuestions(run: Run, cut?: Cut): AsyncGenerator<PendingQuestion[]> {
  const through = cut && (await keyAt(run, cut.to - 1));
  const start = cut ? await keyAt(run, cut.from - 1) : run.answeredThrough;
  let after = await skipAnswered(run, start ?? undefined, through);
  while (after) {
    const page = sql`${questionsAfter(run, after, through)} limit ${PAGE_SIZE}`;
    const rows: Row[] = await inKeyOrder(db(), (tx) => tx.execute<Row>(page));
    const last = rows.at(-1);
    if (!last) return;
    after = [last.prefixId, last.position, last.variant];
    const open = rows.filter((row) => !row.answered);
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
