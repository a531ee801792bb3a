import { and, count, eq, ne, sql } from "drizzle-orm";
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

/** How many must pass in each pool. */
export function quotasOf({ form, size }: Build): number[] {
  const pools = FORMS[form].texts ? 2 : 1;
  return Array(pools).fill(Math.ceil((size * SURPLUS) / pools));
}

export async function passedByPool(on: Database, build: Build): Promise<number[]> {
  const counts = await on
    .select({ pool: buildBriefs.pool, passed: count() })
    .from(buildBriefs)
    .where(and(ofBuild(build.id), eq(buildBriefs.state, "passed")))
    .groupBy(buildBriefs.pool);
  return quotasOf(build).map((_, pool) => counts.find((row) => row.pool === pool)?.passed ?? 0);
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
    const passed = (await passedByPool(tx, build)).reduce((a, b) => a + b);
    await tx
      .update(jobs)
      .set({ done: sql`least(${passed}, ${jobs.total})` })
      .where(eq(jobs.id, build.id));
  });
}
