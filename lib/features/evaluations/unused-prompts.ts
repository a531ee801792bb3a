import { and, eq, inArray, notInArray, TransactionRollbackError } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { promptPrefixes, promptSets, questions } from "@/db/schema/tasks";
import { isReferenced } from "@/lib/platform/dependents";
import { isLiveJob, PLAN } from "@/lib/platform/jobs/lifecycle";
import { EVALUATE } from "./plan-input";

/** An evaluation that is being planned has chosen prompts, and has no runs yet to show it. */
async function isAnyPlanning(tx: Database): Promise<boolean> {
  const unplanned = tx
    .select({ id: jobBatches.jobId })
    .from(jobBatches)
    .where(and(eq(jobBatches.key, PLAN), eq(jobBatches.finished, false)));
  return (await tx.$count(jobs, and(eq(jobs.kind, EVALUATE), isLiveJob, inArray(jobs.id, unplanned)))) > 0;
}

/** Deletes the stored prompts that no run uses, or those among `ids`. A later run writes them again. */
export async function deleteUnusedPrompts(ids?: number[]): Promise<void> {
  const used = db().select({ id: runs.promptSetId }).from(runs);
  const unused = await db()
    .select({ id: promptSets.id })
    .from(promptSets)
    .where(and(notInArray(promptSets.id, used), ids && inArray(promptSets.id, ids)));
  for (const { id } of unused) {
    const deleting = db().transaction(async (tx) => {
      await tx.delete(promptSets).where(eq(promptSets.id, id));
      await tx.delete(questions).where(eq(questions.promptSetId, id));
      await tx.delete(promptPrefixes).where(eq(promptPrefixes.promptSetId, id));
      if (await isAnyPlanning(tx)) tx.rollback();
    });
    await deleting.catch((error) => {
      if (!(error instanceof TransactionRollbackError || isReferenced(error))) throw error;
    });
  }
}
