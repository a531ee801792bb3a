import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { models } from "@/db/schema/models";
import { trainingJobs } from "@/db/schema/training";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { isLive } from "@/lib/core/jobs/progress";
import { sh } from "@/lib/core/slurm/shell";
import { trainingScript } from "@/lib/core/training/batch-script";
import { LOOP_START } from "@/lib/core/training/job-state";
import { findBoard } from "@/lib/features/boards";
import { openCluster } from "@/lib/features/clusters";
import { releaseTrainingData } from "@/lib/features/lineage";
import { recordAudit } from "@/lib/platform/audit";
import { cancelJob, resumeJob, withJobLocked } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { mayResume } from "./describe-job";
import { change, type FoundJob, findJob, TRAIN } from "./find-job";
import { starterOf } from "./register-model";
import { byJob } from "./schemas";

export const done = z.object({ id: z.uuid() });

const conflict = (message: string) => new Refusal("conflict", message);

/** Changes a job as it is now, with its row locked, so that two clicks count once. */
export async function steer(
  actor: Actor,
  nameOrId: string,
  verb: string,
  work: (tx: Database, found: FoundJob) => Promise<void>,
) {
  const { id, name } = (await findJob(nameOrId)).training;
  return withJobLocked(id, async (tx) => {
    await work(tx, await findJob(id, tx));
    await recordAudit(tx, actor, { action: `training.${verb}`, object: { id, name } });
    return { id };
  });
}

export const cancelTraining = operation("training:manage")
  .route({ method: "POST", path: "/training/{id}/cancel", summary: "Cancel a job, keeping its checkpoints" })
  .input(byJob)
  .output(done)
  .handler(({ input, context: { actor } }) =>
    steer(actor, input.id, "cancel", async (tx, { job }) => {
      if (!(await cancelJob(tx, job.id))) throw conflict("The job is not running.");
    }),
  );

export const resumeTraining = operation("training:manage")
  .route({
    method: "POST",
    path: "/training/{id}/resume",
    summary: "Go on from the last complete checkpoint",
  })
  .input(byJob)
  .output(done)
  .handler(({ input, context: { actor } }) =>
    steer(actor, input.id, "resume", async (tx, found) => {
      const { training, cluster } = found;
      if (training.failure?.resumable === false)
        throw conflict(`${training.failure.cause} Resuming would not mend that. Start again with changes.`);
      if (!mayResume(found))
        throw conflict("Only a job that has failed, or has been cancelled and has stopped, can be resumed.");
      if (!training.weights) {
        const attempt = training.attempt + 1;
        // The cluster's set-up may be what was mended.
        const script = trainingScript(cluster.settings, training.recipe, { ...training, attempt });
        const cursor = { ...training.cursor, attemptStart: training.cursor.bytes };
        const unsent = { phase: "uploading", slurmId: null, slurm: null, misses: 0, failure: null } as const;
        await change(training, { attempt, script, cursor, ...unsent }, tx);
      }
      await resumeJob(tx, { actor }, training.id, [TRAIN]);
    }),
  );

export const evaluateAgain = operation("training:manage")
  .route({
    method: "POST",
    path: "/training/{id}/evaluate",
    summary: "Make the runs that a finished job's model and its parent lack on a board",
  })
  .input(byJob.extend({ board: z.uuid("Choose a board.") }))
  .output(done)
  .handler(({ input, context: { actor } }) =>
    steer(actor, input.id, "evaluate", async (tx, found) => {
      const { training, job } = found;
      if (!training.weights || job.status !== "completed") throw conflict("The job has not finished.");
      const starter = await starterOf(found);
      if (actor.kind === "user" && job.createdBy !== actor.id)
        throw new Refusal(
          "forbidden",
          `Only ${training.createdBy}, whose model it is, can evaluate it from here.`,
        );
      const boardId = (await findBoard(starter, input.board, tx)).board.id;
      const loop = { ...LOOP_START, evaluations: training.loop.evaluations };
      await change(training, { boardId, loop, phase: "parent" }, tx);
      await resumeJob(tx, { actor }, training.id, [TRAIN]);
    }),
  );

async function requireDeletable(tx: Database, { training, job }: FoundJob, abandon: boolean): Promise<void> {
  if (isLive(job.status)) throw conflict("Cancel the job first.");
  if (job.cleanUpAt && !(abandon && training.slurm?.phase === "unreachable"))
    throw conflict("The cluster has not confirmed yet that the job has stopped.");
  const inUse = training.modelId && and(eq(models.id, training.modelId), isNull(models.archivedAt));
  if (inUse && (await tx.$count(models, inUse)))
    throw conflict("Its model's card rests on this job. Ask an administrator to remove the model first.");
}

export const deleteTraining = operation("training:manage")
  .route({ method: "DELETE", path: "/training/{id}", summary: "Delete a job that has stopped, with its log" })
  .input(
    byJob.extend({
      files: z.boolean().default(false).describe("Also delete its folder on the cluster, weights included"),
      abandon: z
        .boolean()
        .default(false)
        .describe("Even if an unreachable cluster has not confirmed its end"),
    }),
  )
  .output(done)
  .handler(({ input, context: { actor }, signal }) =>
    steer(actor, input.id, input.files ? "delete-with-files" : "delete", async (tx, found) => {
      const { id, folder } = found.training;
      await requireDeletable(tx, found, input.abandon);
      if (input.files && folder) {
        const { code } = await openCluster(found.cluster).run(sh`rm -rf -- ${folder}`, { signal });
        if (code !== 0) throw conflict(`The cluster could not delete all of ${folder}.`);
      }
      await releaseTrainingData(tx, id);
      await tx.delete(trainingJobs).where(eq(trainingJobs.id, id));
      await tx.update(jobs).set({ cleanUpAt: null }).where(eq(jobs.id, id));
    }),
  );
