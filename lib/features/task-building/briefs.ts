import { and, count, eq, ne } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { buildBriefs } from "@/db/schema/task-building";
import { type CategoryTally, type Reason, rankReasons } from "@/lib/core/synthesis/outcomes";
import { FORMS } from "@/lib/core/task-building/forms";
import { rejectionLabel } from "@/lib/core/task-building/rejections";
import type { Build } from "./find-build";

export type StoredBrief = typeof buildBriefs.$inferSelect;

/** More are written than are kept, so that there is a choice with which to even out the shortcuts. */
const SURPLUS = 1.5;

export const ofBuild = (id: string) => eq(buildBriefs.buildId, id);

/** How many must pass in each pool for so many questions. */
export function quotasFor({ form }: Build, questions: number): number[] {
  const pools = FORMS[form].texts ? 2 : 1;
  return Array(pools).fill(Math.ceil((questions * SURPLUS) / pools));
}

export async function tallyPools(on: Database, build: Build) {
  const { pool, state } = buildBriefs;
  const counts = await on
    .select({ pool, state, briefs: count() })
    .from(buildBriefs)
    .where(ofBuild(build.id))
    .groupBy(pool, state);
  return quotasFor(build, 0).map((_, place) => {
    const of = (wanted: StoredBrief["state"]) =>
      counts.find((row) => row.pool === place && row.state === wanted)?.briefs ?? 0;
    return { passed: of("passed"), settled: of("passed") + of("failed") };
  });
}

/** Shows those that have passed as the job's progress, towards `more` beyond them if that is given. */
export async function showProgress(on: Database, build: Build, more?: number): Promise<void> {
  const done = (await tallyPools(on, build)).reduce((sum, { passed }) => sum + passed, 0);
  await on
    .update(jobs)
    .set({ done, total: more === undefined ? undefined : done + more })
    .where(eq(jobs.id, build.id));
}

/** How the generator and judge have done so far. */
export async function tallyWriting(id: string) {
  const settled = await db()
    .select({ state: buildBriefs.state, rejections: buildBriefs.rejections })
    .from(buildBriefs)
    .where(and(ofBuild(id), ne(buildBriefs.state, "waiting")));
  const reasons: CategoryTally["reasons"] = {};
  for (const reason of settled.flatMap(({ rejections }) => rejections as Reason[]))
    reasons[reason] = (reasons[reason] ?? 0) + 1;
  return {
    tried: settled.length,
    passed: settled.filter(({ state }) => state === "passed").length,
    rejections: rankReasons([{ reasons }]).map(({ reason, count }) => ({
      reason: rejectionLabel(reason),
      attempts: count,
    })),
  };
}

export function storeOutcomes(build: Build, outcomes: StoredBrief[]): Promise<void> {
  return db().transaction(async (tx) => {
    for (const { position, state, item, verdict, rejections } of outcomes) {
      const itself = and(ofBuild(build.id), eq(buildBriefs.position, position));
      await tx.update(buildBriefs).set({ state, item, verdict, rejections }).where(itself);
    }
    await showProgress(tx, build);
  });
}
