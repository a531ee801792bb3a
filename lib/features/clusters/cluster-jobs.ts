import { and, eq, isNull, or, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { clusterJobs, clusters } from "@/db/schema/clusters";
import { cancelByName, clearWay, type JobPlace, readStates, submitOnce } from "@/lib/adapters/slurm";
import { deadEndOf, type Obstacle } from "@/lib/core/slurm/dead-ends";
import { isGone, mayReturn, type SlurmStatus, UNSEEN } from "@/lib/core/slurm/states";
import { LinkFailure } from "@/lib/platform/ssh";
import { on } from "./open-cluster";
import { type Cluster, changeCluster } from "./registry";

type ClusterJob = typeof clusterJobs.$inferSelect;

const readJob = async (name: string) =>
  (await db().select().from(clusterJobs).where(eq(clusterJobs.name, name)))[0];
const unsettledOn = ({ id }: Cluster) =>
  db()
    .select()
    .from(clusterJobs)
    .where(and(eq(clusterJobs.clusterId, id), eq(clusterJobs.settled, false)));
const changeJob = (name: string, values: Partial<ClusterJob>) =>
  db().update(clusterJobs).set(values).where(eq(clusterJobs.name, name));
const isFinal = (status: SlurmStatus) => status.phase === "ended" && !mayReturn(status);

/** Gives Slurm's id for the one job of this name. Call it again after any failure of the link or worker. */
export async function submitClusterJob(
  cluster: Cluster,
  job: JobPlace & { script: string },
  signal?: AbortSignal,
): Promise<string> {
  const { name, folder } = job;
  await db().insert(clusterJobs).values({ name, folder, clusterId: cluster.id }).onConflictDoNothing();
  const known = (await readJob(name))?.slurmId;
  if (known) return known;
  const slurmId = await on(cluster, submitOnce)(job, signal);
  await changeJob(name, {
    slurmId,
    status: { ...UNSEEN, phase: "pending", state: "PENDING" },
    settled: false,
  });
  return slurmId;
}

/** One query for all of a cluster's jobs, by whichever process comes first once it is due. */
async function pollIfDue(cluster: Cluster): Promise<void> {
  const due = sql`${clusters.polledAt} <= now() - make_interval(secs => ${cluster.settings.pollSeconds})`;
  const claimed = await db()
    .update(clusters)
    .set({ polledAt: sql`now()` })
    .where(and(eq(clusters.id, cluster.id), or(isNull(clusters.polledAt), due)))
    .returning({ id: clusters.id });
  const jobs = claimed.length > 0 ? await unsettledOn(cluster) : [];
  if (jobs.length === 0) return;

  const answer = await on(
    cluster,
    readStates,
  )(jobs).catch((error) => {
    if (error instanceof LinkFailure) return error;
    throw error;
  });
  for (const job of jobs) {
    const last = job.status ?? UNSEEN;
    const status: SlurmStatus =
      answer instanceof LinkFailure
        ? { ...last, phase: "unreachable", reason: answer.message }
        : (answer.get(job.name)?.status ??
          (last.phase === "ended" ? last : { ...last, phase: "unknown", reason: null }));
    // A job that was submitted during the query is not in its answer.
    const sameId = sql`${clusterJobs.slurmId} is not distinct from ${job.slurmId}`;
    await db()
      .update(clusterJobs)
      .set({ status, settled: isGone(status) })
      .where(and(eq(clusterJobs.name, job.name), sameId, eq(clusterJobs.settled, false)));
  }
}

/** As of the last query, which is at most the cluster's `pollSeconds` old. A dead link is a status. */
export async function clusterJobStatus(cluster: Cluster, name: string): Promise<SlurmStatus> {
  const job = await readJob(name);
  if (!job) return UNSEEN;
  if (job.status && isFinal(job.status)) return job.status;
  if (job.settled) await changeJob(name, { settled: false });
  await pollIfDue(cluster);
  return (await readJob(name))?.status ?? { ...UNSEEN, phase: "pending" };
}

/** What keeps a waiting job from ever starting. One that is only too long for its partition is cut to fit. */
export async function unblockClusterJob(cluster: Cluster, name: string): Promise<Obstacle> {
  const { slurmId, status } = (await readJob(name)) ?? {};
  const reason = status?.phase === "pending" && status.reason;
  return slurmId && reason && deadEndOf(reason) ? on(cluster, clearWay)(slurmId, reason) : {};
}

/** Also bars a submission that is under way. scancel is silent, so confirm with `clusterJobStatus`. */
export async function cancelClusterJob(cluster: Cluster, name: string): Promise<void> {
  const job = await readJob(name);
  if (!job || (job.status && isFinal(job.status))) return;
  await on(cluster, cancelByName)(job);
  await changeCluster(db(), cluster.id, { polledAt: null });
}

/** Whether Slurm says that it still has jobs of MilBench's. */
export async function hasLiveJobs(cluster: Cluster): Promise<boolean> {
  if (cluster.access === "none") return false;
  await changeCluster(db(), cluster.id, { polledAt: null });
  await pollIfDue(cluster);
  return (await unsettledOn(cluster)).some(({ status }) => status?.phase !== "unreachable");
}
