import { and, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { readAhead } from "@/db/read-ahead";
import { runs } from "@/db/schema/evaluations";
import type { AnswerState } from "@/lib/core/scoring/summary";
import { createTally } from "@/lib/core/scoring/tally";
import type { FoundRun } from "./runs";
import { storeOutcomes } from "./stored-outcomes";

const PAGE_SIZE = 4000;

type Row = {
  position: number;
  variant: number;
  state: AnswerState;
  answer: string | null;
  metrics: string;
  subject: string | null;
  details: string;
};

async function* answerPages(run: FoundRun["run"]): AsyncGenerator<Row[]> {
  for (let after = [-1, -1]; ; ) {
    const rows = await inKeyOrder(db(), (tx) =>
      tx.execute<Row>(sql`
        select a.position, a.variant, a.state, a.answer, a.metrics, q.subject, q.details
        from answers a cross join lateral (
          select subject, details from questions
          where prompt_set_id = ${run.promptSetId} and position = a.position and variant = a.variant limit 1
        ) q
        where a.run_id = ${run.id} and (a.position, a.variant) > ${after}
        order by a.position, a.variant limit ${PAGE_SIZE}`),
    );
    yield rows;
    const last = rows.at(-1);
    if (!last || rows.length < PAGE_SIZE) return;
    after = [last.position, last.variant];
  }
}

async function tallyAnswers({ run, task, promptSet }: FoundRun) {
  const tally = createTally(task.definition.scoring, run.method, promptSet.shape);
  for await (const rows of readAhead(answerPages(run))) {
    for (const { position, variant, subject, state, answer, metrics, details } of rows) {
      const { tags, passage, targets } = JSON.parse(details);
      tally.add({
        position,
        variant,
        subject,
        state,
        answer,
        metrics: JSON.parse(metrics),
        tags,
        passage,
        targets,
      });
    }
  }
  return tally;
}

/** Scores a run from its stored answers. False if some are missing after all, as when errors were just cleared. */
export async function finishRun(found: FoundRun): Promise<boolean> {
  const { id } = found.run;
  const tally = await tallyAnswers(found);
  const summary = tally.summary();
  const { error, too_long } = summary.counts;
  const status = error + too_long > 0 ? "incomplete" : "completed";
  const whole = and(eq(runs.done, runs.total), eq(runs.unanswered, error + too_long));
  const finished = await db().transaction(async (tx) => {
    const updated = await tx
      .update(runs)
      .set({ status, summary, finishedAt: sql`now()` })
      .where(and(eq(runs.id, id), whole))
      .returning({ id: runs.id });
    if (updated.length > 0 && status === "completed") await storeOutcomes(tx, id, tally.outcomes());
    return updated;
  });
  if (finished.length === 0) await db().update(runs).set({ answeredThrough: null }).where(eq(runs.id, id));
  return finished.length > 0;
}

/** With `mixed`, some stored answers may come from other weights, so the run can never go on. */
export async function stopRun({ run, model }: FoundRun, mixed: boolean): Promise<"finished"> {
  const fix = mixed ? "Start" : "Serve the earlier ones again and resume, or start";
  const problem = `The server now reports other weights for ${model.name} than when this run began. ${fix} a new evaluation.`;
  await db()
    .update(runs)
    .set({ status: "stopped", problem, ...(mixed && { identities: [] }) })
    .where(eq(runs.id, run.id));
  return "finished";
}
