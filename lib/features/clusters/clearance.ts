import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { servers } from "@/db/schema/models";
import { nameOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { changeCluster, lockCluster, summarizeCluster } from "./registry";
import { byId, clusterSummary } from "./schemas";

/** The models that are served there follow it. Null withdraws it. */
export async function setClearance(tx: Database, id: string, clearedBy: string | null) {
  const clearance = { clearedBy, clearedAt: clearedBy ? new Date() : null };
  await tx.update(servers).set(clearance).where(eq(servers.clusterId, id));
  return changeCluster(tx, id, clearance);
}

export const clear = operation("clusters:manage")
  .route({
    method: "POST",
    path: "/clusters/{id}/clearance",
    summary: "Clear a cluster, and the models that MilBench serves there, for close-hold questions",
  })
  .input(
    byId.extend({ host: z.string().optional().describe("Refuses if the cluster has moved from this host") }),
  )
  .output(clusterSummary)
  .handler(({ input: { id, host }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const cluster = await lockCluster(tx, id);
      if (host !== undefined && host !== (cluster.login?.host ?? "")) {
        throw new Refusal("conflict", "This cluster's host has just been changed. Check it, and try again.");
      }
      if (cluster.clearedAt) return summarizeCluster(cluster);
      await recordAudit(tx, actor, { action: "cluster.clear", object: cluster });
      return summarizeCluster(await setClearance(tx, id, nameOf(actor)));
    }),
  );

export const withdrawClearance = operation("clusters:manage")
  .route({ method: "DELETE", path: "/clusters/{id}/clearance", summary: "Withdraw a cluster's clearance" })
  .input(byId)
  .output(clusterSummary)
  .handler(({ input: { id }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const cluster = await lockCluster(tx, id);
      if (cluster.clearedAt)
        await recordAudit(tx, actor, { action: "cluster.withdraw-clearance", object: cluster });
      return summarizeCluster(await setClearance(tx, id, null));
    }),
  );
