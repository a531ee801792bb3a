import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import type { Part } from "@/lib/platform/jobs/job-kind";
import type { Cut } from "./pending-questions";
import type { FoundRun } from "./runs";

/** A whole run, or a cut of one that parts share. */
export type Assigned = FoundRun & { cut?: Cut };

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
