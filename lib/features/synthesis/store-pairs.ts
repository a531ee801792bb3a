import { eq, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { column, only, storable } from "@/db/rows";
import { syntheses, type Usage } from "@/db/schema/synthesis";
import type { Category, Pair } from "@/lib/core/synthesis/categories";
import type { Streak } from "@/lib/core/synthesis/early-stop";
import { count, type PairState, type Rejection, type Tally } from "@/lib/core/synthesis/outcomes";
import { advanceJob } from "@/lib/platform/jobs/lifecycle";
import type { Synthesis } from "./find-synthesis";

/** The job's one batch, after its plan. */
export const PAIRS_BATCH = "pairs";

export interface Outcome {
  id: number;
  category: Category;
  chunkId: number;
  documentId: number;
  state: PairState;
  passed?: { draft: Pair; verdict: string };
  rejections: Rejection[];
}

/** A trial's target shapes only its estimate. With a target, progress counts the pairs that passed. */
export const targetOf = ({ name, target }: Synthesis) => (name === null ? null : target);

export const addUsage = (to: Usage, more: Usage, sign = 1): Usage => ({
  calls: to.calls + sign * more.calls,
  promptTokens: to.promptTokens + sign * more.promptTokens,
  replyTokens: to.replyTokens + sign * more.replyTokens,
  seconds: to.seconds + sign * more.seconds,
});

/** Every change to a set's pairs goes through here, which keeps the counts equal to the rows. */
export async function changeTally<Result>(
  tx: Database,
  id: string,
  change: (tally: Tally) => Promise<Result>,
): Promise<Result | undefined> {
  const own = eq(syntheses.id, id);
  const [row] = await tx.select({ tally: syntheses.tally }).from(syntheses).where(own).for("no key update");
  // It was deleted meanwhile.
  if (!row) return undefined;
  const result = await change(row.tally);
  await tx.update(syntheses).set(row).where(own);
  return result;
}

/** Stores outcomes with the counts and the job's progress, all or nothing. One already stored is left alone. */
export async function storeOutcomes(
  found: Synthesis,
  batch: Outcome[],
  { used, streak }: { used: Usage; streak: Streak },
) {
  const ints = (name: "id" | "chunkId" | "documentId") =>
    column(
      "int",
      batch.map((outcome) => outcome[name]),
    );
  const texts = (pick: (outcome: Outcome) => string | undefined) =>
    column(
      "text",
      batch.map(pick).map((text) => (text ? storable(text) : null)),
    );
  await db().transaction((tx) =>
    changeTally(tx, found.id, async (tally) => {
      const added = await tx.execute<{ id: number }>(sql`
        insert into synthetic_pairs
          (synthesis_id, id, chunk_id, document_id, category, state, question, answer, verdict, rejections)
        select ${found.id}, * from unnest(
          ${ints("id")}, ${ints("chunkId")}, ${ints("documentId")},
          ${texts((o) => o.category)}, ${texts((o) => o.state)},
          ${texts((o) => o.passed?.draft.question)}, ${texts((o) => o.passed?.draft.answer)},
          ${texts((o) => o.passed?.verdict)}, ${texts((o) => JSON.stringify(o.rejections))})
        on conflict do nothing returning id`);
      const ids = new Set(added.map(({ id }) => id));
      const fresh = batch.filter(({ id }) => ids.has(id));
      for (const outcome of fresh) count(tally, outcome);
      const own = eq(syntheses.id, found.id);
      const { usage } = only(await tx.select({ usage: syntheses.usage }).from(syntheses).where(own));
      await tx
        .update(syntheses)
        .set({ usage: addUsage(usage, used), streak })
        .where(own);
      const counted = targetOf(found) === null ? fresh : fresh.filter(({ state }) => state === "passed");
      await advanceJob(tx, found.id, counted.length);
    }),
  );
}
