import { eq } from "drizzle-orm";
import { z } from "zod";
import { modelReplicas, models } from "@/db/schema/models";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { commonProfile, evidentDifference } from "./findings";
import { blame, probeServer } from "./probe-replica";
import { changeRegistry, isReplica, readModel, readReplicas, readServer } from "./registry";
import { byId, MAX_REPLICAS, modelSummary, replicaChoice } from "./schemas";
import { rereadServer } from "./store-server";
import { summarizeModel } from "./summarize-models";

const conflict = (message: string) => new Refusal("conflict", message, { details: { field: "serverId" } });

export const addReplica = operation("servers:manage")
  .route({ method: "POST", path: "/models/{id}/replicas", summary: "Add a server that has the same weights" })
  .input(replicaChoice.extend(byId.shape))
  .output(modelSummary)
  .handler(async ({ input: { id, serverId, servedName }, context: { actor }, signal }) => {
    const found = await probeServer(await readServer(serverId), servedName, signal).catch(
      blame("servedName"),
    );
    await changeRegistry(async (tx) => {
      const server = await rereadServer(tx, found.server);
      const model = await readModel(id, tx);
      const { name, profile, fingerprint } = model;
      if (model.hosting === "built-in") {
        throw conflict(`"${name}" runs on the built-in runner. Add the served one as a model of its own.`);
      }
      const replicas = await readReplicas([id], tx);
      if (replicas.some((replica) => replica.serverId === server.id)) {
        throw conflict(`${server.url} is already a replica of "${name}".`);
      }
      if (replicas.length >= MAX_REPLICAS)
        throw conflict(`A model can have at most ${MAX_REPLICAS} replicas.`);
      // A model that was trained by hand has no profile until its first server.
      const difference = profile && evidentDifference({ profile, fingerprint }, found);
      if (difference) {
        throw conflict(
          `${server.url} does not match "${name}": ${difference}. Add it as a model of its own.`,
        );
      }
      await tx.insert(modelReplicas).values({ modelId: id, serverId, servedName, profile: found.profile });
      const values = profile
        ? { profile: commonProfile(profile, found.profile), displaced: false }
        : { profile: found.profile, fingerprint: found.fingerprint, probedAt: new Date() };
      await tx.update(models).set(values).where(eq(models.id, id));
      const details = { url: server.url, servedName };
      await recordAudit(tx, actor, { action: "model.add-replica", object: model, details });
    });
    return summarizeModel(actor, id);
  });

export const removeReplica = operation("servers:manage")
  .route({ method: "DELETE", path: "/models/{id}/replicas/{serverId}", summary: "Stop using one replica" })
  .input(byId.extend({ serverId: z.uuid() }))
  .output(modelSummary)
  .handler(async ({ input: { id, serverId }, context: { actor } }) => {
    await changeRegistry(async (tx) => {
      const model = await readModel(id, tx);
      const replicas = await readReplicas([id], tx);
      const replica = replicas.find((one) => one.serverId === serverId);
      if (!replica) throw new Refusal("not_found", `That server is not a replica of "${model.name}".`);
      if (replicas.length === 1) {
        throw conflict(`This is the only server of "${model.name}". Add another first, or remove the model.`);
      }
      await tx.delete(modelReplicas).where(isReplica(replica));
      const details = { url: replica.server.url };
      await recordAudit(tx, actor, { action: "model.remove-replica", object: model, details });
    });
    return summarizeModel(actor, id);
  });
