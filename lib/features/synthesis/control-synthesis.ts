import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { syntheticPairs as pairs, syntheses } from "@/db/schema/synthesis";
import { newStreak } from "@/lib/core/synthesis/early-stop";
import { count } from "@/lib/core/synthesis/outcomes";
import { recordAudit } from "@/lib/platform/audit";
import { advanceJob, cancelJob, resumeJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { readSynthesis, type Synthesis } from "./find-synthesis";
import { byId } from "./schemas";
import { changeTally, PAIRS_BATCH, targetOf } from "./store-pairs";

const done = z.object({ id: z.uuid() });
const objectOf = ({ id, name }: Synthesis) => ({ id, name: name ?? undefined });

function forgetErrors(tx: Database, found: Synthesis) {
  return changeTally(tx, found.id, async (tally) => {
    const forgotten = await tx
      .delete(pairs)
      .where(and(eq(pairs.synthesisId, found.id), eq(pairs.state, "error")))
      .returning({ category: pairs.category, state: pairs.state, rejections: pairs.rejections });
    for (const pair of forgotten) count(tally, pair, -1);
    if (targetOf(found) === null) await advanceJob(tx, found.id, -forgotten.length);
    return forgotten.length;
  });
}

export const resume = operation("training:manage")
  .route({
    method: "POST",
    path: "/syntheses/{id}/resume",
    summary: "Go on with a set, and ask again where the server failed",
  })
  .input(byId)
  .output(done)
  .handler(async ({ input, context }) => {
    const found = await readSynthesis(input.id);
    const { id } = found;
    await db().transaction(async (tx) => {
      if ((await forgetErrors(tx, found)) === 0 && found.job.status === "completed") return;
      await tx.update(syntheses).set({ doneThrough: 0, streak: newStreak() }).where(eq(syntheses.id, id));
      await resumeJob(tx, context, id, [PAIRS_BATCH]);
      await recordAudit(tx, context.actor, { action: "synthesis.resume", object: objectOf(found) });
    });
    return { id };
  });

export const cancel = operation("training:manage")
  .route({ method: "POST", path: "/syntheses/{id}/cancel", summary: "Stop a set, keeping its pairs" })
  .input(byId)
  .output(done)
  .handler(async ({ input, context: { actor } }) => {
    const found = await readSynthesis(input.id);
    await db().transaction(async (tx) => {
      if (!(await cancelJob(tx, found.id))) return;
      await recordAudit(tx, actor, { action: "synthesis.cancel", object: objectOf(found) });
    });
    return { id: found.id };
  });

export const remove = operation("training:manage")
  .route({ method: "DELETE", path: "/syntheses/{id}", summary: "Delete a set and its pairs" })
  .input(byId)
  .output(done)
  .handler(async ({ input, context: { actor } }) => {
    const found = await readSynthesis(input.id);
    await db().transaction(async (tx) => {
      await tx.delete(syntheses).where(eq(syntheses.id, found.id));
      await cancelJob(tx, found.id);
      await recordAudit(tx, actor, { action: "synthesis.delete", object: objectOf(found) });
    });
    return { id: found.id };
  });
