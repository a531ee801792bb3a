import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { clusters, type SshHop } from "@/db/schema/clusters";
import { invalidField, Refusal } from "@/lib/core/errors";
import { clusterSettings } from "@/lib/core/slurm/settings";
import { recordAudit } from "@/lib/platform/audit";
import { isReferenced } from "@/lib/platform/dependents";
import { lockUntilCommit } from "@/lib/platform/locks";
import { operation } from "@/lib/platform/operation";
import { encrypt } from "@/lib/platform/secrets";
import { generateKey, readKey, signOut } from "@/lib/platform/ssh";
import { setClearance } from "./clearance";
import { hasLiveJobs } from "./cluster-jobs";
import {
  allClusters,
  type Cluster,
  changeCluster,
  lockCluster,
  readCluster,
  summarizeCluster,
} from "./registry";
import { byId, type ClusterDefinition, clusterInput, clusterSummary } from "./schemas";

/** A change to one of these may lead to another machine, or to an account that others share. */
const ROUTE = ["access", "host", "port", "user", "jumpHost", "jumpPort"];

/** A confirmed key holds only for the address at which it was confirmed. */
function hop(host: string, port: number | null, user: string, before?: SshHop | null): SshHop | null {
  const hostKey = before?.host === host && before.port === port ? before.hostKey : null;
  return host ? { host, port, user: user || null, hostKey } : null;
}

async function keyFor(pasted: string | undefined, before?: Cluster) {
  if (!pasted?.trim() && before?.encryptedKey) return {};
  const { privateKey, publicKey } = await (pasted?.trim() ? readKey(pasted) : generateKey());
  return { encryptedKey: encrypt(privateKey), publicKey };
}

async function valuesOf(tx: Database, input: ClusterDefinition & { privateKey?: string }, before?: Cluster) {
  const { name, access, host, user, jumpHost, jumpUser } = input;
  await lockUntilCommit(tx, "cluster names");
  const others = (await allClusters(tx)).filter(({ id }) => id !== before?.id);
  if (others.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
    throw new Refusal("conflict", `A cluster is already named "${name}".`, { details: { field: "name" } });
  }
  if (access !== "none" && !host) throw invalidField("host", "Enter the login node's name or address.");
  if (access === "key" && !user) throw invalidField("user", "Enter the account that MilBench signs in to.");
  const usesSsh = access !== "none";
  return {
    name,
    access,
    login: usesSsh ? hop(host, input.port, user, before?.login) : null,
    jump: usesSsh ? hop(jumpHost, input.jumpPort, jumpUser || user, before?.jump) : null,
    settings: clusterSettings.parse(input),
    ...(access === "key" ? await keyFor(input.privateKey, before) : { encryptedKey: null, publicKey: null }),
  };
}

async function requireNoJobs(cluster: Cluster, field?: string): Promise<void> {
  if (!(await hasLiveJobs(cluster))) return;
  const message = "MilBench still has jobs on this cluster. Stop them, or wait until they have ended.";
  throw new Refusal("conflict", message, { details: { field } });
}

export const add = operation("clusters:manage")
  .route({ method: "POST", path: "/clusters", summary: "Register a cluster, which is not yet contacted" })
  .input(clusterInput)
  .output(clusterSummary)
  .handler(({ input, context: { actor } }) =>
    db().transaction(async (tx) => {
      const cluster = only(
        await tx
          .insert(clusters)
          .values(await valuesOf(tx, input))
          .returning(),
      );
      const { access, host, user, jumpHost } = input;
      await recordAudit(tx, actor, {
        action: "cluster.add",
        object: cluster,
        details: { access, host, user, jumpHost },
      });
      return summarizeCluster(cluster);
    }),
  );

export const update = operation("clusters:manage")
  .route({
    method: "PUT",
    path: "/clusters/{id}",
    summary: "Replace a cluster's definition. Another address or account withdraws its clearance",
  })
  .input(clusterInput.extend(byId.shape))
  .output(clusterSummary)
  .handler(async ({ input: { id, ...input }, context: { actor } }) => {
    const seen = await readCluster(id);
    if (seen.settings.workFolder !== input.workFolder) await requireNoJobs(seen, "workFolder");
    if (input.access === "none") await requireNoJobs(seen, "access");
    const { summary, signsInAnew } = await db().transaction(async (tx) => {
      const before = await lockCluster(tx, id);
      let after = await changeCluster(tx, id, await valuesOf(tx, input, before));
      const was: Record<string, unknown> = summarizeCluster(before).definition;
      // Names alone: a preamble may hold a token.
      const changed = Object.entries(summarizeCluster(after).definition).flatMap(([name, value]) =>
        isDeepStrictEqual(was[name], value) ? [] : name,
      );
      if (after.encryptedKey !== before.encryptedKey) changed.push("privateKey");
      const moved = changed.some((name) => ROUTE.includes(name));
      const signsInAnew = moved || changed.includes("privateKey") || changed.includes("jumpUser");
      if (moved) await setClearance(tx, id, null);
      if (signsInAnew) after = await changeCluster(tx, id, { link: null });
      const details = { changed, host: input.host, clearanceWithdrawn: moved && before.clearedAt !== null };
      await recordAudit(tx, actor, { action: "cluster.update", object: after, details });
      return { summary: summarizeCluster(after), signsInAnew };
    });
    if (signsInAnew) await signOut(seen);
    return summary;
  });

export const remove = operation("clusters:manage")
  .route({ method: "DELETE", path: "/clusters/{id}", summary: "Remove a cluster and its key. Scores stay" })
  .input(byId)
  .output(byId)
  .handler(async ({ input, context: { actor } }) => {
    const cluster = await readCluster(input.id);
    await requireNoJobs(cluster);
    await db()
      .transaction(async (tx) => {
        await tx.delete(clusters).where(eq(clusters.id, cluster.id));
        await recordAudit(tx, actor, { action: "cluster.remove", object: cluster });
      })
      .catch((error) => {
        if (!isReferenced(error)) throw error;
        throw new Refusal(
          "conflict",
          "Training jobs were run on this cluster. Their trainers must delete them first.",
        );
      });
    await signOut(cluster);
    return input;
  });
