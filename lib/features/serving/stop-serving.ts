import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { servings } from "@/db/schema/serving";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { readCluster } from "@/lib/features/clusters";
import { closeClusterServer } from "@/lib/features/models";
import { recordAudit } from "@/lib/platform/audit";
import { cancelJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { summarizeServing } from "./list-servings";
import { changeServing, readServing, WANTED } from "./records";
import { byId, isOver, servingSummary } from "./schemas";
import { removeFiles } from "./serving-files";

/** No more questions are sent from now on. Its job's clean-up cancels it in Slurm, and confirms that. */
export async function stopServing(tx: Database, actor: Actor, id: string): Promise<void> {
  if (!(await changeServing(tx, id, WANTED, { status: "stopping", message: null }))) return;
  const serving = await readServing(id, tx);
  await closeClusterServer(tx, id);
  await cancelJob(tx, serving.jobId);
  await recordAudit(tx, actor, { action: "serving.stop", object: serving });
}

export const stop = operation("clusters:view")
  .route({
    method: "POST",
    path: "/servings/{id}/stop",
    summary: "Stop serving a model, and release its GPUs",
  })
  .input(byId)
  .output(servingSummary)
  .handler(async ({ input, context: { actor } }) => {
    const { id } = await summarizeServing(actor, input.id);
    await db().transaction((tx) => stopServing(tx, actor, id));
    return summarizeServing(actor, id);
  });

export const remove = operation("clusters:view")
  .route({
    method: "DELETE",
    path: "/servings/{id}",
    summary: "Delete an ended serving's record. Its model stays",
  })
  .input(byId)
  .output(byId)
  .handler(async ({ input, context: { actor } }) => {
    const serving = await summarizeServing(actor, input.id);
    if (!isOver(serving.status)) throw new Refusal("conflict", "Stop it first, and wait until it has ended.");
    if (serving.status === "failed")
      await removeFiles(await readCluster(serving.cluster.id), serving.id, "all");
    await db().transaction(async (tx) => {
      await tx.delete(servings).where(eq(servings.id, serving.id));
      await recordAudit(tx, actor, { action: "serving.remove", object: serving });
    });
    return input;
  });
