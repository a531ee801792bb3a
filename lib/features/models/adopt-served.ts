import { eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { modelReplicas, models } from "@/db/schema/models";
import { normalizeServerUrl } from "@/lib/adapters/inference";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { type Findings, hasSameWeights } from "./findings";
import { probeReplica } from "./probe-replica";
import {
  changeRegistry,
  endpointOf,
  hasResults,
  isReplica,
  type Model,
  modelsOn,
  readReplicas,
  type Server,
  serverAt,
  storedKey,
} from "./registry";
import { freeName, insertModel, unarchive } from "./store-model";
import { auditServer, changeServer, insertServer, sealKey } from "./store-server";

function keyFor(known: Server | undefined, given: string | undefined): string | null {
  const stored = known ? endpointOf(known).apiKey : null;
  if (stored && given && given !== stored) {
    throw new Refusal(
      "conflict",
      `Another key is stored for ${known?.url}. Leave the key out to use the stored one, or replace it on ` +
        "the Servers page or with `milbench server add --replace-key`.",
      { details: { field: "apiKey" } },
    );
  }
  return stored || given || null;
}

async function keepServer(tx: Database, actor: Actor, url: string, key: string | null): Promise<Server> {
  const server = await serverAt(url, tx);
  if (!server) return insertServer(tx, actor, url, key);
  if (keyFor(server, key ?? undefined) === storedKey(server)) return server;
  await auditServer(tx, actor, "server.update", server, { key: "added" });
  return changeServer(tx, server.id, { encryptedKey: sealKey(key) });
}

/** A model that lives on this server alone, since one with replicas would send questions to other URLs. */
async function findServed(tx: Database, server: Server, servedName: string, found: Findings) {
  const alike = (await modelsOn(server.id, tx)).filter(({ replica }) => replica.servedName === servedName);
  const replicas = await readReplicas(
    alike.map(({ model }) => model.id),
    tx,
  );
  const alone = alike.filter(({ model }) => replicas.filter((r) => r.modelId === model.id).length === 1);
  const same = alone.filter(({ model: { fingerprint }, replica: { profile } }) =>
    hasSameWeights({ profile, fingerprint }, found),
  );
  const match = same.find(({ model }) => !model.archivedAt) ?? same[0];
  if (match) return { model: match.model, sameWeights: true };
  for (const { model, replica } of alone) {
    if (!(await hasResults(model.id, tx))) return { model, sameWeights: false };
    await tx.update(modelReplicas).set({ displaced: true }).where(isReplica(replica));
    await tx.update(models).set({ displaced: true }).where(eq(models.id, model.id));
  }
  return {};
}

export async function adoptServed(
  actor: Actor,
  wanted: { url: string; model: string; apiKey?: string },
  signal?: AbortSignal,
): Promise<Model> {
  const url = normalizeServerUrl(wanted.url);
  const servedName = wanted.model;
  const apiKey = keyFor(await serverAt(url), wanted.apiKey);
  const found = await probeReplica({ url, apiKey, cleared: false }, servedName, signal);
  const { profile } = found;

  return changeRegistry(async (tx) => {
    const server = await keepServer(tx, actor, url, apiKey);
    const { model, sameWeights } = await findServed(tx, server, servedName, found);
    if (model) {
      const kept = sameWeights ? model : undefined;
      const identity = kept?.profile?.identity ?? profile.identity;
      const fingerprint = kept?.fingerprint ?? found.fingerprint;
      const values = {
        profile: { ...profile, identity },
        fingerprint,
        displaced: false,
        probedAt: new Date(),
      };
      await tx.update(models).set(values).where(eq(models.id, model.id));
      const replica = isReplica({ modelId: model.id, serverId: server.id });
      await tx.update(modelReplicas).set({ profile, displaced: false, problem: null }).where(replica);
      await unarchive(tx, actor, model);
      return model;
    }
    // Testers and leaders read the name, so it must not tell where the model runs.
    const name = await freeName(tx, servedName);
    const values = { name, kind: "base", hosting: "server", reference: servedName, ...found } as const;
    const added = await insertModel(tx, actor, values, [url]);
    await tx.insert(modelReplicas).values({ modelId: added.id, serverId: server.id, servedName, profile });
    return added;
  });
}
