import { setTimeout as sleep } from "node:timers/promises";
import { db } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { CHECK_LIMITS } from "@/lib/core/slurm/dead-ends";
import { KEY_FILE, servingFailure, servingScript } from "@/lib/core/slurm/serving-script";
import { describeStatus, isGone, type SlurmStatus } from "@/lib/core/slurm/states";
import {
  type Cluster,
  cancelClusterJob,
  clusterFolder,
  clusterJobStatus,
  LinkFailure,
  openCluster,
  readCluster,
  submitClusterJob,
  unblockClusterJob,
} from "@/lib/features/clusters";
import { closeClusterServer, extendClusterServer } from "@/lib/features/models";
import type { JobKind, StepContext } from "@/lib/platform/jobs/job-kind";
import { decrypt } from "@/lib/platform/secrets";
import { becomeReady, endOf, servedNameOf } from "./become-ready";
import { changeServing, type Serving, servingOfJob, slurmNameOf, WANTED } from "./records";
import { isOver } from "./schemas";
import { readLogTail, removeFiles } from "./serving-files";

/** Most jobs are gone within a moment of scancel. Slower ones are left to the clean-up's next try. */
const CONFIRM_AFTER_MS = [0, 300, 1000];

async function submit(cluster: Cluster, serving: Serving, signal: AbortSignal): Promise<void> {
  const { id, weights, gpus, minutes } = serving;
  const place = { name: slurmNameOf(serving), folder: clusterFolder(cluster, "serving", id) };
  const link = openCluster(cluster);
  await link.checkWeights(weights, signal);
  // A file, because Slurm keeps copies of a job's script and environment.
  await link.writeFile(`${place.folder}/${KEY_FILE}`, decrypt(serving.encryptedKey), { signal });
  const request = { ...place, nodes: 1, gpusPerNode: gpus, minutes };
  const script = servingScript(cluster.settings, request, { weights, servedName: servedNameOf(serving) });
  const slurmId = await submitClusterJob(cluster, { ...place, script }, signal);
  await changeServing(db(), id, [...WANTED, "stopping"], { slurmId });
}

const withdraw = ({ id }: Serving, values: Partial<Serving>) =>
  db().transaction(async (tx) => {
    await changeServing(tx, id, [...WANTED, "stopping"], values);
    await closeClusterServer(tx, id);
  });

/** Throws the cause, unless the model was served until its time was up or someone cancelled it. */
async function conclude(cluster: Cluster, serving: Serving, slurm: SlurmStatus): Promise<void> {
  await db().transaction((tx) => closeClusterServer(tx, serving.id));
  const endedWell = slurm.phase === "unknown" || slurm.state === "TIMEOUT" || slurm.state === "CANCELLED";
  const message = describeStatus(slurm);
  if (serving.readyAt && endedWell) {
    await removeFiles(cluster, serving.id, "all");
    return withdraw(serving, { status: "ended", message, finishedAt: new Date() });
  }
  const ownEnd = slurm.state === "FAILED" || slurm.state === "COMPLETED";
  const cause = ownEnd ? servingFailure(await readLogTail(cluster, serving)) : message;
  throw new Refusal("conflict", serving.readyAt ? cause : `The model never became ready. ${cause}`);
}

/** What it is waiting for or doing, or null once it has ended. */
async function advance(cluster: Cluster, serving: Serving, { signal }: StepContext): Promise<string | null> {
  if (!serving.slurmId) await submit(cluster, serving, signal);
  const slurm = await clusterJobStatus(cluster, slurmNameOf(serving));
  await changeServing(db(), serving.id, WANTED, { slurm });
  if (isGone(slurm)) return conclude(cluster, serving, slurm).then(() => null);
  if (slurm.phase === "pending" && serving.readyAt) {
    throw new Refusal("conflict", "Slurm took the job off its node. Serve the model again.");
  }
  const { cause, minutes } = await unblockClusterJob(cluster, slurmNameOf(serving));
  if (cause) throw new Refusal("conflict", `${cause} ${CHECK_LIMITS}`);
  if (minutes) await changeServing(db(), serving.id, WANTED, { minutes });
  if (slurm.state !== "RUNNING" || slurm.phase !== "running") return describeStatus(slurm);
  if (serving.readyAt) await extendClusterServer(serving.id, endOf(serving, slurm));
  else if (!(await becomeReady(cluster, serving, slurm, signal))) return "The model is loading.";
  return "The model is being served.";
}

export const serveJob: JobKind = {
  plan: async () => ({ batches: [{ key: "watch" }], stage: { stage: "Serving a model" } }),

  async step(_, context) {
    const serving = await servingOfJob(context.job.id);
    if (!serving || isOver(serving.status)) return "finished";
    const cluster = await readCluster(serving.clusterId);
    const message = await advance(cluster, serving, context).catch((error) => {
      if (error instanceof LinkFailure) return error.message;
      throw error;
    });
    if (message === null) return "finished";
    await changeServing(db(), serving.id, WANTED, { message });
    return { againInSeconds: cluster.settings.pollSeconds };
  },

  async cleanUp(job, signal) {
    const serving = await servingOfJob(job.id);
    if (!serving || isOver(serving.status)) return;
    const cluster = await readCluster(serving.clusterId);
    const failure = job.status === "failed" ? job.message : null;
    await withdraw(serving, { status: "stopping", message: failure });
    for (const waitMs of CONFIRM_AFTER_MS) {
      await sleep(waitMs, undefined, { signal });
      await cancelClusterJob(cluster, slurmNameOf(serving)).catch(async (error) => {
        const message = `${error.message} MilBench keeps trying to release the GPUs.`;
        if (error instanceof LinkFailure) await changeServing(db(), serving.id, ["stopping"], { message });
        throw error;
      });
      const slurm = await clusterJobStatus(cluster, slurmNameOf(serving));
      if (!isGone(slurm)) continue;
      await removeFiles(cluster, serving.id, failure ? "but the log" : "all");
      const ending = { slurm: serving.slurmId ? slurm : null, finishedAt: new Date() };
      return withdraw(serving, {
        ...ending,
        status: failure ? "failed" : "ended",
        message: failure ?? "It was stopped.",
      });
    }
    throw new Refusal("unavailable", "Slurm has not yet confirmed that the serving job has ended.");
  },
};
