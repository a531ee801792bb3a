import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { gateChecks } from "@/db/schema/lineage";
import type { StageData } from "@/lib/core/recipes/recipe";
import { listSome } from "@/lib/core/text/lists";
import { counted } from "@/lib/core/text/numbers";
import { charactersOf } from "@/lib/core/training-data/example";
import { type TrainingData, visitRows } from "@/lib/features/lineage";
import { findTrainingData, gateFingerprint, openGate } from "@/lib/features/training-sets";
import { inOneStep, type Working } from "@/lib/platform/jobs/job-kind";

export type GateCheck = typeof gateChecks.$inferSelect;

/** What the gate found in the data, if it was checked against the evaluation data as it is now. */
export async function currentCheck({ version }: TrainingData): Promise<GateCheck | undefined> {
  const current = eq(gateChecks.fingerprint, await gateFingerprint());
  const [check] = await db()
    .select()
    .from(gateChecks)
    .where(and(eq(gateChecks.versionId, version.id), current));
  return check;
}

/** For a job: it reads every row, unless nothing has changed since the last check. */
export async function runCheck(data: TrainingData, context: Working): Promise<GateCheck> {
  const known = await currentCheck(data);
  if (known) return known;
  const { stopsRow, findings, fingerprint } = await openGate(context);
  const check = { versionId: data.version.id, fingerprint, findings, stopped: 0, longest: 0 };
  await visitRows(data, context, (row) => {
    if (stopsRow(row)) check.stopped++;
    check.longest = Math.max(check.longest, charactersOf(row));
  });
  await db()
    .insert(gateChecks)
    .values(check)
    .onConflictDoUpdate({ target: gateChecks.versionId, set: check });
  return check;
}

/** It names public tasks only, and no row, so that nothing leads to a close-hold question. */
export function describeStop({ name }: TrainingData, { stopped, findings }: GateCheck): string {
  const tasks = findings.checked.flatMap(({ tasks, rows }) => (rows > 0 ? tasks : []));
  const owners = [...(findings.closeHold.rows > 0 ? ["close-hold data"] : []), ...tasks];
  return `The contamination gate stops ${counted(stopped, "row")} of "${name}" for quoting questions of ${listSome(owners)}. Train on a cleaned set.`;
}

export const gateJob = inOneStep(async (context) => {
  await runCheck(await findTrainingData(context.job.input as StageData), context);
});
