import type { SQL } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { inOneStep, type JobKind, type Working } from "@/lib/platform/jobs/job-kind";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { uncheckedPairs } from "./marks";

/** For a job: checks what the runs that meet `ofRuns` need. Where no model has a lineage, it loads nothing. */
export async function checkOverlaps(context: Working, ofRuns?: SQL): Promise<void> {
  const pairs = await uncheckedPairs(db(), ofRuns);
  if (pairs.length > 0) await (await import("./measure-overlaps")).measureOverlaps(pairs, context);
}

/** Call it in the transaction that changes a lineage. Gives the job's id, or null if there is nothing to check. */
export async function queueOverlapCheck(tx: Database, starter: Parameters<typeof startJob>[1]) {
  if ((await uncheckedPairs(tx)).length === 0) return null;
  return (await startJob(tx, starter, "check-overlaps", {})).id;
}

export const overlapJob: JobKind = {
  ...inOneStep(checkOverlaps),
  // A clean-up is tried until it succeeds, so no score stays unchecked after a failure.
  cleanUp: (_, signal) => checkOverlaps({ signal, report() {} }),
};
