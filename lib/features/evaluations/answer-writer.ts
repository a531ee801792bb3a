import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column, only, storable } from "@/db/rows";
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

const FLUSH_MS = 150;
/** Past this many unwritten answers the lanes wait, which keeps memory flat behind a slow database. */
const MOST_HELD = 4000;
const ATTEMPTS = 30;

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
          ${of("int", (a) => a.shotsUsed)}, ${of("text", (a) => a.reply && JSON.stringify(a.reply))},
          ${of("text", (a) => JSON.stringify(a.metrics))}, ${of("text", (a) => a.problem && storable(a.problem))})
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

/** Gathers answers and writes them a few times a second, holding on to them while the database restarts. */
export function createAnswerWriter(found: FoundRun) {
  let held: Answer[] = [];
  let writing: Promise<void> | undefined;
  let failure: { error: unknown } | undefined;
  const clock = { storedUpTo: performance.now(), lastAnswer: 0 };
  const closing = new AbortController();

  async function writeHeld() {
    for (let failures = 0; held.length > 0 && !failure; ) {
      await sleep(FLUSH_MS, undefined, { signal: closing.signal }).catch(() => {});
      const batch = held;
      held = [];
      const upTo = clock.lastAnswer;
      try {
        await storeAnswers(found, batch, (upTo - clock.storedUpTo) / 1000);
        clock.storedUpTo = upTo;
        failures = 0;
      } catch (error) {
        held = batch.concat(held);
        if (++failures === ATTEMPTS) failure = { error };
        else await sleep(1000);
      }
    }
    writing = undefined;
  }

  return {
    async add(answer: Answer): Promise<void> {
      if (failure) throw failure.error;
      held.push(answer);
      clock.lastAnswer = performance.now();
      writing ??= writeHeld();
      while (held.length > MOST_HELD && !failure) await sleep(10);
    },
    async close(): Promise<void> {
      closing.abort();
      await writing;
      if (failure) throw failure.error;
    },
  };
}
