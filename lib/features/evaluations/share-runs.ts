import { and, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { runs } from "@/db/schema/evaluations";
import type { Part } from "@/lib/platform/jobs/job-kind";
import type { FoundRun } from "./runs";

/** A run, or of one that two parts share, the questions from `from` up to `to` in asking order. */
export type Assigned = FoundRun & { cut?: { from: number; to: number } };

/**
 * A model's questions stand in one line, run after run and prefix after prefix, and each part takes an equal
 * stretch of it. So only the prefixes at the cuts are computed on two parts' servers.
 */
export async function runsOfPart(pending: FoundRun[], { index, count }: Part): Promise<Assigned[]> {
  const [first] = pending;
  if (!first) return [];
  const all = await db()
    .select({ id: runs.id, total: runs.total })
    .from(runs)
    .where(and(eq(runs.evaluationId, first.run.evaluationId), eq(runs.modelId, first.run.modelId)));
  const questionsBefore = (id: number) => all.reduce((sum, run) => sum + (run.id < id ? run.total : 0), 0);
  const cutAt = (place: number) => Math.floor((questionsBefore(Number.POSITIVE_INFINITY) * place) / count);
  return pending.flatMap((found): Assigned[] => {
    const { id, total } = found.run;
    const from = Math.max(0, cutAt(index) - questionsBefore(id));
    const to = Math.min(total, cutAt(index + 1) - questionsBefore(id));
    if (from >= to) return [];
    return [to - from === total ? found : { ...found, cut: { from, to } }];
  });
}

/** The keys between which a cut's unanswered questions lie. Undefined if there are none. */
export async function openStretch(run: FoundRun["run"], { from, to }: { from: number; to: number }) {
  const sampled = sql`and position in (select unnest(sample_positions) from runs where id = ${run.id})`;
  const inOrder = sql`select prefix_id, position, variant from questions
    where prompt_set_id = ${run.promptSetId} ${run.sampleSize === null ? sql`` : sampled}
    order by prefix_id, position, variant`;
  const [stretch] = await inKeyOrder(db(), (tx) =>
    tx.execute<{ after: number[]; through: number[] }>(sql`
      select array[prefix_id, position, variant - 1] as after,
        (select array[prefix_id, position, variant] from (${inOrder} offset ${to - 1} limit 1) as last) as through
      from (${inOrder} offset ${from} limit ${to - from}) as cut
      where (select true from answers
        where run_id = ${run.id} and answers.position = cut.position and answers.variant = cut.variant) is null
      order by prefix_id, position, variant limit 1`),
  );
  return stretch;
}
