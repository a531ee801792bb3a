import { sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column, jsonColumn, only, storable } from "@/db/rows";
import type { Question } from "@/lib/core/harness/question";
import { UNANSWERED_STATES } from "@/lib/core/runs/states";
import type { Reply } from "@/lib/core/scoring/reply";
import type { AnswerState } from "@/lib/core/scoring/summary";
import { advanceJob } from "@/lib/platform/jobs/lifecycle";
import type { FoundRun } from "./runs";

export interface Answer {
  question: Question;
  state: AnswerState;
  answer: string | null;
  metrics: Record<string, number>;
  reply?: Reply;
  /** Set only when examples were dropped to fit the context. */
  shotsUsed?: number;
  problem?: string;
}

/**
 * Stores answers with the run's and the job's counts, all or nothing. One already stored is left alone.
 * `seconds` is the time that asking took; null for replies that were not asked now.
 */
export function storeAnswers({ run }: FoundRun, batch: Answer[], seconds: number | null): Promise<void> {
  const of = (type: "int" | "text", pick: (answer: Answer) => string | number | null | undefined) =>
    column(
      type,
      batch.map((answer) => pick(answer) ?? null),
    );
  const unanswered = sql`state in ${UNANSWERED_STATES}`;
  return db().transaction(async (tx) => {
    const added = await tx.execute<{ count: number }>(sql`
      with added as (
        insert into answers (run_id, position, variant, state, answer, shots_used, reply, metrics, problem)
        select ${run.id}, * from unnest(
          ${of("int", (a) => a.question.position)}, ${of("int", (a) => a.question.variant)},
          ${of("text", (a) => a.state)}, ${of("text", (a) => a.answer && storable(a.answer))},
          ${of("int", (a) => a.shotsUsed)}, ${jsonColumn(batch.map((a) => JSON.stringify(a.reply)))},
          ${jsonColumn(batch.map((a) => JSON.stringify(a.metrics)))}, ${of("text", (a) => a.problem && storable(a.problem))})
        on conflict do nothing
        returning variant, state, shots_used
      ), counts as (
        select count(*)::int as count,
          count(*) filter (where variant = 0 and state = 'correct') as correct,
          count(*) filter (where variant = 0 and state in ('correct', 'wrong', 'no_answer')) as marked,
          count(*) filter (where ${unanswered}) as unanswered,
          count(*) filter (where shots_used is not null and not ${unanswered}) as shortened
        from added
      )
      update runs set done = done + counts.count, correct = runs.correct + counts.correct,
        marked = runs.marked + counts.marked, unanswered = runs.unanswered + counts.unanswered,
        shortened = runs.shortened + counts.shortened,
        timed_answers = timed_answers + ${seconds === null ? 0 : sql`counts.count`},
        asking_seconds = asking_seconds + ${seconds ?? 0}
      from counts where id = ${run.id}
      returning counts.count`);
    await advanceJob(tx, run.evaluationId, only(added).count);
  });
}
