import { eq } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { models } from "@/db/schema/models";
import type { Actor } from "@/lib/core/access/actor";
import { seesServers } from "@/lib/core/access/server-addresses";
import { isServing } from "@/lib/core/slurm/served-address";
import { mayEvaluate } from "./find-models";
import { latestPreparations, summarizePreparation } from "./preparations";
import { type Model, type Replica, readModel, readReplicas } from "./registry";
import type { ModelSummary } from "./schemas";

function problemOf({ problem, displaced }: Replica): string | null {
  return (
    problem ?? (displaced ? "It now serves other weights under this name, so it gets no questions." : null)
  );
}

function statusOf(model: Model, replicas: Replica[]): ModelSummary["status"] {
  if (model.archivedAt) return "archived";
  const resting = ({ server }: Replica) => server.clusterId && !isServing(server.tunnel);
  if (replicas.length > 0 && replicas.every(resting)) return "not-served";
  if (model.displaced) return "displaced";
  if (!model.profile) return "unprobed";
  const failing = replicas.filter(problemOf).length;
  if (model.hosting === "server" && failing === replicas.length) return "unreachable";
  return failing ? "degraded" : "ready";
}

/** All models, or the one with this id, as the actor may see them. */
export async function summarizeModels(actor: Actor, id?: string): Promise<ModelSummary[]> {
  const parents = alias(models, "parents");
  const rows = await db()
    .select({
      model: models,
      parent: { id: parents.id, name: parents.name },
      owner: { id: users.id, name: users.name },
    })
    .from(models)
    .leftJoin(parents, eq(parents.id, models.parentId))
    .leftJoin(users, eq(users.id, models.ownerId))
    .where(id ? eq(models.id, id) : undefined)
    .orderBy(models.name);
  const everyReplica = await readReplicas(rows.map(({ model }) => model.id));
  const preparing = rows.some(({ model }) => model.hosting === "built-in")
    ? await latestPreparations(actor)
    : undefined;
  const mayLocate = seesServers(actor);

  return rows.map(({ model, parent, owner }) => {
    const replicas = everyReplica.filter(({ modelId }) => modelId === model.id);
    const shown = mayLocate ? replicas.filter(({ cluster }) => !cluster) : [];
    return {
      id: model.id,
      name: model.name,
      kind: model.kind,
      hosting: model.hosting,
      billions: model.billions,
      licence: model.licence,
      parent,
      owner,
      status: statusOf(model, replicas),
      cluster: replicas.find(({ cluster }) => cluster)?.cluster ?? null,
      cleared:
        model.hosting === "built-in" || (replicas.length > 0 && replicas.every((r) => r.server.clearedAt)),
      evaluable: !model.archivedAt && mayEvaluate(actor, model),
      profile: model.profile && { ...model.profile, identity: mayLocate ? model.profile.identity : "" },
      probedAt: model.probedAt?.toISOString() ?? null,
      job: summarizePreparation(preparing?.get(model.id), model),
      reference: mayLocate ? model.reference : null,
      urls: shown.map(({ server }) => server.url),
      replicas: shown.map((replica) => ({
        serverId: replica.serverId,
        url: replica.server.url,
        servedName: replica.servedName,
        cleared: replica.server.clearedAt !== null,
        problem: problemOf(replica),
      })),
    };
  });
}

export async function summarizeModel(actor: Actor, id: string): Promise<ModelSummary> {
  const summaries = await summarizeModels(actor, id);
  if (summaries.length === 0) await readModel(id);
  return only(summaries);
}
