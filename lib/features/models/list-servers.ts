import { eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { modelReplicas, models, servers } from "@/db/schema/models";
import { listServerModels } from "@/lib/adapters/inference";
import { operation } from "@/lib/platform/operation";
import { endpointOf, readServer, type Server } from "./registry";
import { byId, type ServerSummary, serverSummary } from "./schemas";

function requestOf({ proposedAt, clearanceAskedAt, askedBy, note }: Server): ServerSummary["request"] {
  const at = proposedAt ?? clearanceAskedAt;
  return at && { kind: proposedAt ? "approval" : "clearance", by: askedBy, note, at: at.toISOString() };
}

async function summarizeServers(rows: Server[]): Promise<ServerSummary[]> {
  const { serverId, servedName } = modelReplicas;
  const served = await db()
    .select({ id: models.id, name: models.name, serverId, servedName })
    .from(modelReplicas)
    .innerJoin(models, eq(models.id, modelReplicas.modelId))
    .where(isNull(models.archivedAt))
    .orderBy(models.name);
  return rows.map((server) => ({
    id: server.id,
    url: server.url,
    hasKey: server.encryptedKey !== null,
    approved: server.proposedAt === null,
    clearance: server.clearedAt && { by: server.clearedBy, at: server.clearedAt.toISOString() },
    request: requestOf(server),
    models: served.filter((model) => model.serverId === server.id),
  }));
}

export async function summarizeServer(server: Server): Promise<ServerSummary> {
  return only(await summarizeServers([server]));
}

export const list = operation("servers:propose")
  .route({
    method: "GET",
    path: "/servers",
    summary: "List servers, with their clearance and waiting requests",
  })
  .output(z.array(serverSummary))
  .handler(async () =>
    summarizeServers(await db().select().from(servers).where(isNull(servers.clusterId)).orderBy(servers.url)),
  );

export const offered = operation("servers:manage")
  .route({ method: "GET", path: "/servers/{id}/models", summary: "Ask a server which models it serves" })
  .input(byId)
  .output(z.array(z.string()))
  .handler(async ({ input, signal }) => listServerModels(endpointOf(await readServer(input.id)), signal));
