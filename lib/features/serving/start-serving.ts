import { randomBytes } from "node:crypto";
import { and, inArray, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { servings } from "@/db/schema/serving";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { counted } from "@/lib/core/text/numbers";
import { type Cluster, openCluster, readCluster } from "@/lib/features/clusters";
import { readModel } from "@/lib/features/models";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { lockUntilCommit } from "@/lib/platform/locks";
import { operation } from "@/lib/platform/operation";
import { encrypt } from "@/lib/platform/secrets";
import { summarizeServing } from "./list-servings";
import { type Serving, WANTED } from "./records";
import { servingRequest, servingSummary } from "./schemas";

const MOST_AT_ONCE = 16;

interface ServingWish extends Pick<Serving, "clusterId" | "weights" | "name" | "minutes" | "gpus"> {
  ownerId?: string | null;
  kind?: Serving["kind"];
  parentId?: string | null;
}

function checkWish({ access, settings }: Cluster, { gpus, minutes }: ServingWish): void {
  const { gpusPerNode, maxServingHours } = settings;
  if (access === "none")
    throw invalidField("clusterId", "MilBench has no SSH to this cluster, so it cannot serve models there.");
  if (gpus > gpusPerNode)
    throw invalidField("gpus", `This cluster has ${counted(gpusPerNode, "GPU")} a node.`);
  if (minutes > maxServingHours * 60) {
    throw invalidField(
      "minutes",
      `This cluster serves a model for at most ${maxServingHours * 60} minutes at a time.`,
    );
  }
}

/** If the owner already serves these weights there, that serving is given back, and `started` is false. */
export async function startServing(
  tx: Database,
  { actor }: { actor: Actor; attendsJobs?: boolean },
  wish: ServingWish,
): Promise<{ serving: Serving; started: boolean }> {
  const { clusterId, weights, gpus, minutes, ownerId = userIdOf(actor), parentId = null } = wish;
  const cluster = await readCluster(clusterId, tx);
  checkWish(cluster, wish);
  await lockUntilCommit(tx, `servings of ${ownerId}`);
  const live = await tx
    .select()
    .from(servings)
    .where(and(sql`${servings.ownerId} is not distinct from ${ownerId}`, inArray(servings.status, WANTED)));
  const same = live.find((one) => one.clusterId === cluster.id && one.weights === weights);
  if (same) return { serving: same, started: false };
  if (live.length >= MOST_AT_ONCE) {
    throw new Refusal("conflict", `You already serve ${MOST_AT_ONCE} models. Stop one first.`);
  }

  // Always a worker's job, since it outlives any command.
  const job = await startJob(tx, { actor }, "serve", {});
  const model = { name: wish.name, kind: wish.kind ?? (parentId ? "fine-tuned" : "base"), parentId, ownerId };
  const encryptedKey = encrypt(randomBytes(32).toString("hex"));
  const values = { ...model, clusterId, weights, gpus, minutes, encryptedKey, jobId: job.id };
  const serving = only(
    await tx
      .insert(servings)
      .values({ ...values, status: "starting" })
      .returning(),
  );
  const details = { cluster: cluster.name, weights, gpus, minutes };
  await recordAudit(tx, actor, { action: "serving.start", object: serving, details });
  return { serving, started: true };
}

/** The last part of its path or Hub name that says something. */
const nameFrom = (weights: string) =>
  weights
    .split("/")
    .findLast((part) => !/^(merged|model|final|out(put)?|[0-9a-f]{40}|snapshots)$/.test(part)) || weights;

export const start = operation("training:manage")
  .route({ method: "POST", path: "/servings", summary: "Serve a model on a cluster for a limited time" })
  .input(servingRequest)
  .output(servingSummary)
  .handler(async ({ input, context, signal }) => {
    const cluster = await readCluster(input.clusterId);
    const gpus = input.gpus ?? Math.min(1, cluster.settings.gpusPerNode);
    const wish = { ...input, gpus, name: input.name ?? nameFrom(input.weights) };
    checkWish(cluster, wish);
    if (gpus === 0 && cluster.settings.gpusPerNode > 0) {
      throw invalidField("gpus", "Ask for at least one GPU.");
    }
    if (input.parentId) await readModel(input.parentId);
    await openCluster(cluster).checkWeights(input.weights, signal);
    const { serving } = await db().transaction((tx) => startServing(tx, context, wish));
    return summarizeServing(context.actor, serving.id);
  });
