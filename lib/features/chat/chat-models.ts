import { and, eq, inArray, isNull, type SQL } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { models } from "@/db/schema/models";
import { readIdentity } from "@/lib/adapters/inference";
import { type Actor, can } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { endpointOf, type Model, type Replica, readReplicas } from "@/lib/features/models";
import { operation } from "@/lib/platform/operation";
import { type ChatModel, chatModel } from "./schemas";

const PING_MS = 1500;

export function usableModels(actor: Actor, where?: SQL): Promise<Model[]> {
  const own = actor.kind === "user" && !can(actor, "chat:all") ? eq(models.ownerId, actor.id) : undefined;
  return db()
    .select()
    .from(models)
    .where(and(isNull(models.archivedAt), own, where))
    .orderBy(models.name);
}

export async function requireModels(actor: Actor, ids: string[]): Promise<Model[]> {
  const usable = await usableModels(actor, inArray(models.id, ids));
  return ids.map((id) => {
    const model = usable.find((one) => one.id === id.toLowerCase());
    if (model) return model;
    const message = "One of these is not a model that you may chat with. Load the page again.";
    throw new Refusal("not_found", message, { details: { field: "modelIds" } });
  });
}

/** Whether the replica serves the model's weights now; null if it does not say. */
export function servesSameWeights({ server, servedName, profile }: Replica): Promise<boolean | null> {
  return readIdentity(endpointOf(server), servedName, profile.family, AbortSignal.timeout(PING_MS)).then(
    (identity) => identity === profile.identity,
    () => null,
  );
}

async function stateOf(model: Model, replicas: Replica[]): Promise<ChatModel["state"]> {
  if (model.hosting === "built-in") return "on_demand";
  const own = replicas.filter(({ modelId, displaced }) => modelId === model.id && !displaced);
  return (await Promise.all(own.map(servesSameWeights))).some(Boolean) ? "running" : "away";
}

export const listModels = operation("chat:use")
  .route({
    method: "GET",
    path: "/chat-models",
    summary: "List the models that you may chat with, and ask which run",
  })
  .output(z.array(chatModel))
  .handler(async ({ context }) => {
    const usable = await usableModels(context.actor);
    const replicas = await readReplicas(usable.map(({ id }) => id));
    return Promise.all(usable.map(async (model) => ({ ...model, state: await stateOf(model, replicas) })));
  });
