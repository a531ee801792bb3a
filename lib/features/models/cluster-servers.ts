import { and, eq, inArray, isNotNull, ne } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { clusters } from "@/db/schema/clusters";
import { modelReplicas, models, servers } from "@/db/schema/models";
import { OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { ModelFailure } from "@/lib/core/inference/failure";
import { servedUrl, type Tunnel } from "@/lib/core/slurm/served-address";
import { queueOverlapCheck } from "@/lib/features/lineage";
import { OutboundFailure, send } from "@/lib/platform/outbound";
import { evidentDifference } from "./findings";
import { probeServer } from "./probe-replica";
import { lockRegistry, type Model, modelsOn, readReplicas, type Server } from "./registry";
import { checkParent, freeName, insertModel, unarchive } from "./store-model";

type Probed = Awaited<ReturnType<typeof probeServer>>;
type Place = { id: string; clusterId: string; encryptedKey: string; tunnel: Tunnel; weights: string };

/** The server of one serving job, with its cluster's clearance. */
export async function openClusterServer(tx: Database, place: Place): Promise<Server> {
  const { clearedAt, clearedBy } = clusters;
  const clearance = only(
    await tx
      .select({ clearedAt, clearedBy })
      .from(clusters)
      .where(eq(clusters.id, place.clusterId))
      .for("share"),
  );
  const values = { ...place, ...clearance, url: servedUrl(place.id) };
  return only(
    await tx
      .insert(servers)
      .values(values)
      .onConflictDoUpdate({ target: servers.id, set: values })
      .returning(),
  );
}

/** Follows a time limit that the cluster's staff have moved. */
export async function extendClusterServer(id: string, until: string): Promise<void> {
  const open = and(eq(servers.id, id), isNotNull(servers.tunnel));
  const tunnel = (await db().select().from(servers).where(open))[0]?.tunnel;
  if (tunnel && tunnel.until !== until)
    await db()
      .update(servers)
      .set({ tunnel: { ...tunnel, until } })
      .where(open);
}

/** A model keeps its last server, without an address or key, so that its weights are known when they return. */
export async function closeClusterServer(tx: Database, id: string): Promise<void> {
  await lockRegistry(tx);
  const served = await modelsOn(id, tx);
  const replicas = await readReplicas(
    served.map(({ model }) => model.id),
    tx,
  );
  if (replicas.length === 1)
    await tx.update(servers).set({ tunnel: null, encryptedKey: null }).where(eq(servers.id, id));
  else await tx.delete(servers).where(eq(servers.id, id));
}

/** Null while the server is loading. The cluster's other users can reach it, so it must demand its key. */
export async function probeClusterServer(server: Server, servedName: string, signal: AbortSignal) {
  try {
    const { status, body } = await send({
      url: `${server.url}/v1/completions`,
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: servedName, prompt: "a", max_tokens: 1 }),
      sensitivity: "public",
      signal,
    });
    await body.dump();
    if (status === 503) return null;
    if (status !== 401 && status !== 403) {
      const fix = "An administrator must make the cluster's serving command use MILBENCH_KEY.";
      throw new Refusal("conflict", `The server answers without its key. ${fix}`);
    }
    return await probeServer(server, servedName, signal);
  } catch (error) {
    if ((error instanceof ModelFailure || error instanceof OutboundFailure) && error.kind === "unreachable")
      return null;
    throw error;
  }
}

type Description = Pick<Model, "name" | "kind" | "parentId" | "ownerId" | "reference">;

/** The owner's model that had these weights on this cluster, if it answers as it did then; or a new one. */
export async function adoptClusterModel(tx: Database, found: Probed, wanted: Description): Promise<Model> {
  await lockRegistry(tx);
  const { server, servedName, profile, fingerprint } = found;
  const twins = await tx
    .select({ model: models, server: servers })
    .from(servers)
    .innerJoin(modelReplicas, eq(modelReplicas.serverId, servers.id))
    .innerJoin(models, eq(models.id, modelReplicas.modelId))
    .where(and(eq(servers.weights, server.weights ?? ""), ne(servers.id, server.id)))
    .orderBy(models.createdAt);
  const own = twins.filter(
    ({ model, server: { clusterId } }) =>
      clusterId === server.clusterId &&
      model.ownerId === wanted.ownerId &&
      model.profile &&
      !evidentDifference({ profile: model.profile, fingerprint: model.fingerprint }, found),
  );
  const known = own[0]?.model;
  const model = known ?? (await addModel(tx, found, wanted, twins[0]?.model));
  await tx.insert(modelReplicas).values({ modelId: model.id, serverId: server.id, servedName, profile });
  if (!known) return model;

  const resting = own.filter((twin) => twin.model.id === known.id && !twin.server.tunnel);
  await tx.delete(servers).where(
    inArray(
      servers.id,
      resting.map((twin) => twin.server.id),
    ),
  );
  const learnsDescent = known.kind === "base" && wanted.kind === "fine-tuned" && wanted.parentId !== known.id;
  if (learnsDescent && wanted.parentId) await checkParent(tx, wanted.parentId, known.id);
  await tx
    .update(models)
    .set({
      profile: { ...profile, identity: known.profile?.identity ?? profile.identity },
      fingerprint: known.fingerprint ?? fingerprint,
      reference: wanted.reference,
      displaced: false,
      probedAt: new Date(),
      ...(learnsDescent && { kind: wanted.kind, parentId: wanted.parentId }),
    })
    .where(eq(models.id, known.id));
  if (learnsDescent) await queueOverlapCheck(tx, { actor: OPERATOR });
  await unarchive(tx, OPERATOR, known);
  return known;
}

/** Fine-tuned weights under another owner descend from the model that they copy, and never pass for a base. */
async function addModel(
  tx: Database,
  { server, profile, fingerprint }: Probed,
  wanted: Description,
  twin?: Model,
) {
  const copied = twin?.kind === "fine-tuned" && { kind: twin.kind, parentId: twin.id };
  const name = await freeName(tx, wanted.name);
  const values = { ...wanted, ...copied, name, hosting: "server" as const, profile, fingerprint };
  return insertModel(tx, OPERATOR, values, [server.url]);
}
