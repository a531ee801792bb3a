import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { modelReplicas, models, servers } from "@/db/schema/models";
import { type Endpoint, listServerModels, normalizeServerUrl } from "@/lib/adapters/inference";
import { Refusal } from "@/lib/core/errors";
import { operation } from "@/lib/platform/operation";
import { commonProfile, evidentDifference } from "./findings";
import { summarizeServer } from "./list-servers";
import { blame, probeReplica } from "./probe-replica";
import {
  changeRegistry,
  endpointOf,
  isReplica,
  modelsOn,
  readReplicas,
  readServer,
  type Server,
} from "./registry";
import { apiKey, byId, serverSummary, serverUrl } from "./schemas";
import {
  auditServer,
  changeServer,
  insertServer,
  NO_REQUEST,
  requireNewUrl,
  rereadServer,
  sealKey,
} from "./store-server";

export const add = operation("servers:manage")
  .route({ method: "POST", path: "/servers", summary: "Check that a server answers, and register it" })
  .input(z.object({ url: serverUrl, apiKey: apiKey.optional() }))
  .output(serverSummary.extend({ offered: z.array(z.string()) }))
  .handler(async ({ input, context, signal }) => {
    const endpoint = { url: normalizeServerUrl(input.url), apiKey: input.apiKey || null, cleared: false };
    await requireNewUrl(db(), endpoint.url);
    const offered = await listServerModels(endpoint, signal).catch(blame("url"));
    const server = await changeRegistry(async (tx) => {
      await requireNewUrl(tx, endpoint.url);
      return insertServer(tx, context.actor, endpoint.url, endpoint.apiKey);
    });
    return { ...(await summarizeServer(server)), offered };
  });

/** A server's models move with it, so the new address must have the same weights for each. */
async function probeMoved(server: Server, endpoint: Endpoint, signal?: AbortSignal) {
  const moved = [];
  for (const { model, replica } of await modelsOn(server.id)) {
    if (model.archivedAt) continue;
    const found = await probeReplica(endpoint, replica.servedName, signal).catch(blame("url"));
    const difference = evidentDifference({ profile: replica.profile, fingerprint: model.fingerprint }, found);
    if (difference) {
      const message = `${endpoint.url} does not match "${model.name}": ${difference}. Register it as another server.`;
      throw new Refusal("conflict", message, { details: { field: "url" } });
    }
    moved.push({ model, replica, profile: found.profile });
  }
  return moved;
}

export const update = operation("servers:manage")
  .route({
    method: "PATCH",
    path: "/servers/{id}",
    summary:
      "Change a server's key (empty removes it) or its URL, which withdraws its clearance and stored key",
  })
  .input(byId.extend({ url: serverUrl.optional(), apiKey: apiKey.optional() }))
  .output(serverSummary)
  .handler(async ({ input, context: { actor }, signal }) => {
    const server = await readServer(input.id);
    const stored = endpointOf(server);
    const url = input.url ? normalizeServerUrl(input.url) : server.url;
    const moves = url !== server.url;
    if (!moves && input.apiKey === undefined) return summarizeServer(server);
    if (moves) await requireNewUrl(db(), url);
    // The stored key is never part of this, so it cannot reach another address.
    const endpoint = { url, apiKey: input.apiKey || null, cleared: false };
    await listServerModels(endpoint, signal).catch(blame("url"));
    const moved = moves ? await probeMoved(server, endpoint, signal) : [];

    const changed = await changeRegistry(async (tx) => {
      const { clearedAt } = await rereadServer(tx, server);
      if (moves) await requireNewUrl(tx, url);
      for (const { model, replica, profile } of moved) {
        await tx
          .update(modelReplicas)
          .set({ profile, displaced: false, problem: null })
          .where(isReplica(replica));
        const values = { profile: model.profile && commonProfile(model.profile, profile), displaced: false };
        await tx.update(models).set(values).where(eq(models.id, model.id));
      }
      const key = endpoint.apiKey ? "replaced" : stored.apiKey ? "removed" : "none";
      const move = moves && { to: url, clearanceWithdrawn: clearedAt !== null };
      await auditServer(tx, actor, "server.update", server, { key, ...move });
      const withdrawn = moves && { url, clearedAt: null, clearedBy: null, ...NO_REQUEST };
      return changeServer(tx, server.id, { encryptedKey: sealKey(endpoint.apiKey), ...withdrawn });
    });
    return summarizeServer(changed);
  });

export const remove = operation("servers:manage")
  .route({ method: "DELETE", path: "/servers/{id}", summary: "Remove a server that no model depends on" })
  .input(byId)
  .output(byId)
  .handler(({ input, context }) =>
    changeRegistry(async (tx) => {
      const server = await readServer(input.id, tx);
      const inUse = (await modelsOn(server.id, tx)).map(({ model }) => model).filter((m) => !m.archivedAt);
      const replicas = await readReplicas(
        inUse.map(({ id }) => id),
        tx,
      );
      const stranded = inUse.filter(
        ({ id }) => replicas.filter(({ modelId }) => modelId === id).length === 1,
      );
      if (stranded.length > 0) {
        const names = stranded.map(({ name }) => `"${name}"`).join(", ");
        throw new Refusal(
          "conflict",
          `This is the only server of ${names}. Remove each model first, or give it another server.`,
        );
      }
      await tx.delete(servers).where(eq(servers.id, server.id));
      await auditServer(tx, context.actor, "server.remove", server);
      return input;
    }),
  );
