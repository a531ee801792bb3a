import { and, eq, getTableColumns, inArray, ne, or, sql } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { clusters } from "@/db/schema/clusters";
import { runs } from "@/db/schema/evaluations";
import { modelReplicas, models, servers } from "@/db/schema/models";
import type { Endpoint } from "@/lib/adapters/inference";
import { Refusal } from "@/lib/core/errors";
import { lockUntilCommit } from "@/lib/platform/locks";
import { decrypt } from "@/lib/platform/secrets";

export type Model = typeof models.$inferSelect;
export type Server = typeof servers.$inferSelect;
export type Replica = typeof modelReplicas.$inferSelect & { server: Server; cluster: string | null };

export async function lockRegistry(tx: Database): Promise<void> {
  await lockUntilCommit(tx, "model registry");
}

/** Changes are rare and their rules span rows, so they take turns. Contact no server inside one. */
export function changeRegistry<Result>(change: (tx: Database) => Promise<Result>): Promise<Result> {
  return db().transaction(async (tx) => {
    await lockRegistry(tx);
    return change(tx);
  });
}

export async function readModel(id: string, tx: Database = db()): Promise<Model> {
  const [model] = await tx.select().from(models).where(eq(models.id, id));
  if (!model) throw new Refusal("not_found", "There is no model with this id. It may have been removed.");
  return model;
}

/** One that was registered by its URL. Those on clusters come and go with their jobs. */
export async function readServer(id: string, tx: Database = db()): Promise<Server> {
  const [server] = await tx.select().from(servers).where(eq(servers.id, id));
  if (!server) throw new Refusal("not_found", "There is no server with this id. It may have been removed.");
  if (!server.clusterId) return server;
  throw new Refusal(
    "conflict",
    "This model is served on a cluster, and has that cluster's clearance. An administrator sets it under Clusters.",
  );
}

export async function serverAt(url: string, tx: Database = db()): Promise<Server | undefined> {
  return (await tx.select().from(servers).where(eq(servers.url, url)))[0];
}

export function readReplicas(modelIds: string[], tx: Database = db()): Promise<Replica[]> {
  return tx
    .select({ ...getTableColumns(modelReplicas), server: servers, cluster: clusters.name })
    .from(modelReplicas)
    .innerJoin(servers, eq(servers.id, modelReplicas.serverId))
    .leftJoin(clusters, eq(clusters.id, servers.clusterId))
    .where(inArray(modelReplicas.modelId, modelIds))
    .orderBy(servers.url);
}

/** Every model that has a replica on the server, archived ones included. */
export function modelsOn(serverId: string, tx: Database = db()) {
  return tx
    .select({ model: models, replica: modelReplicas })
    .from(modelReplicas)
    .innerJoin(models, eq(models.id, modelReplicas.modelId))
    .where(eq(modelReplicas.serverId, serverId))
    .orderBy(models.createdAt);
}

export function isReplica({ modelId, serverId }: { modelId: string; serverId: string }) {
  return and(eq(modelReplicas.modelId, modelId), eq(modelReplicas.serverId, serverId));
}

/** Whether any run, finished or not, rests on this model's weights. */
export async function hasResults(modelId: string, tx: Database = db()): Promise<boolean> {
  const used = or(eq(runs.modelId, modelId), eq(runs.judgeId, modelId));
  return (await tx.select({ id: runs.id }).from(runs).where(used).limit(1)).length > 0;
}

/** Names that differ only in letter case count as one, since commands accept either. */
export async function isNameTaken(tx: Database, name: string, exceptId?: string): Promise<boolean> {
  const same = and(
    sql`lower(${models.name}) = lower(${name})`,
    exceptId ? ne(models.id, exceptId) : undefined,
  );
  return (await tx.select({ id: models.id }).from(models).where(same)).length > 0;
}

export function requireApproval(server: Server): Server {
  if (!server.proposedAt) return server;
  throw new Refusal("conflict", `${server.url} is only proposed. An administrator must approve it first.`);
}

/** The only way from a stored server to a request, so that a proposal is never contacted. */
export function endpointOf(server: Server): Endpoint {
  requireApproval(server);
  return { url: server.url, apiKey: storedKey(server), cleared: server.clearedAt !== null };
}

export function storedKey(server: Server): string | null {
  return server.encryptedKey && decrypt(server.encryptedKey);
}
