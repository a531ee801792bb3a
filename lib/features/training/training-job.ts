import { setTimeout as sleep } from "node:timers/promises";
import { db } from "@/db/client";
import { OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { isGone, mayReturn, UNSEEN } from "@/lib/core/slurm/states";
import { slurmName } from "@/lib/core/training/batch-script";
import type { Phase } from "@/lib/core/training/job-state";
import { cancelClusterJob, clusterJobStatus, LinkFailure } from "@/lib/features/clusters";
import { findServing, stopServing } from "@/lib/features/serving";
import type { JobKind, StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { cancelJob } from "@/lib/platform/jobs/lifecycle";
import { closeLoop } from "./close-loop";
import { hasEnded } from "./evaluate-turn";
import { change, type FoundJob, findJob, TRAIN } from "./find-job";
import { claimModel } from "./register-model";
import { submitJob, uploadJob } from "./send-job";
import { interruptTurn } from "./turn";
import { fetchLog, watchJob } from "./watch-job";

const STEPS: Record<Phase, (found: FoundJob, context: StepContext) => Promise<StepOutcome>> = {
  uploading: uploadJob,
  submitting: submitJob,
  training: async (found, context) => (found.training.folder ? watchJob(found, context) : "finished"),
  parent: closeLoop,
  model: closeLoop,
  done: async () => "finished",
};

async function noteUnreachable({ training }: FoundJob, { message }: LinkFailure): Promise<void> {
  await change(training, { slurm: { ...(training.slurm ?? UNSEEN), phase: "unreachable", reason: message } });
}

/** Looks a few times, and then leaves it to the runner's slower retries. */
async function confirm(isOver: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
  for (let looks = 0; looks < 10; looks++) {
    if (await isOver()) return;
    await sleep(500, undefined, { signal });
  }
  throw new Refusal("unavailable", "Slurm has not confirmed yet that the job has stopped.");
}

/** `scancel` is silent whatever happens, so only Slurm's state shows that the GPUs are free. */
async function stopTraining(found: FoundJob, signal: AbortSignal): Promise<void> {
  const { training, cluster } = found;
  if (training.failure && training.slurm?.phase === "ended" && !mayReturn(training.slurm)) return;
  const name = slurmName(training);
  await cancelClusterJob(cluster, name);
  await confirm(async () => {
    const slurm = await clusterJobStatus(cluster, name);
    await change(training, { slurm });
    return isGone(slurm);
  }, signal);
  while (!(await fetchLog(found, true, signal)));
}

async function stopLoop({ training }: FoundJob, signal: AbortSignal): Promise<void> {
  const { serving, running } = training.loop;
  for (const id of running ?? []) await db().transaction((tx) => cancelJob(tx, id));
  if (serving && serving.hold !== "borrowed") {
    await db().transaction((tx) => stopServing(tx, OPERATOR, serving.id));
    await confirm(() => hasEnded(serving.id), signal);
  }
  // The server may have registered the model just now, and no model may lack its lineage.
  const modelId = serving && training.phase === "model" && (await findServing(serving.id))?.modelId;
  if (modelId && modelId !== training.parentId)
    await db().transaction((tx) => claimModel(tx, training, modelId));
  await interruptTurn(training);
}

export const trainingJob: JobKind = {
  plan: async () => ({ batches: [{ key: TRAIN }], stage: { stage: "Checking the data" } }),

  async step(_, context) {
    const found = await findJob(context.job.id);
    try {
      return await STEPS[found.training.phase](found, context);
    } catch (error) {
      if (!(error instanceof LinkFailure)) throw error;
      await noteUnreachable(found, error);
      return { againInSeconds: found.cluster.settings.pollSeconds };
    }
  },

  async cleanUp(job, signal) {
    const found = await findJob(job.id);
    const { phase, folder } = found.training;
    const reachable = folder && found.cluster.access !== "none";
    try {
      if (phase === "parent" || phase === "model") await stopLoop(found, signal);
      if (reachable && (phase === "submitting" || phase === "training")) await stopTraining(found, signal);
    } catch (error) {
      if (error instanceof LinkFailure) await noteUnreachable(found, error);
      throw error;
    }
  },
};
