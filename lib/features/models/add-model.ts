import { z } from "zod";
import { modelReplicas } from "@/db/schema/models";
import { Refusal } from "@/lib/core/errors";
import { operation } from "@/lib/platform/operation";
import { adoptBuiltIn } from "./adopt-built-in";
import { commonProfile, evidentDifference } from "./findings";
import { startPreparation } from "./preparations";
import { blame, probeServer } from "./probe-replica";
import { changeRegistry, readServer } from "./registry";
import { localReference, MAX_REPLICAS, modelDetails, modelSummary, replicaChoice } from "./schemas";
import { insertModel } from "./store-model";
import { rereadServer } from "./store-server";
import { summarizeModel } from "./summarize-models";

const replicas = z
  .array(replicaChoice)
  .min(1, "Choose a server.")
  .max(MAX_REPLICAS, `A model can have at most ${MAX_REPLICAS} replicas.`)
  .refine((all) => new Set(all.map((one) => one.serverId)).size === all.length, "Name each server once.");

export const add = operation("servers:manage")
  .route({ method: "POST", path: "/models", summary: "Probe a model on one or more servers, and add it" })
  .input(modelDetails.partial().extend({ replicas }))
  .output(modelSummary)
  .handler(async ({ input: { replicas, ...details }, context: { actor }, signal }) => {
    const probed = await Promise.all(
      replicas.map(async ({ serverId, servedName }) =>
        probeServer(await readServer(serverId), servedName, signal),
      ),
    ).catch(blame("servedName"));
    const [first, ...others] = probed;
    if (!first) throw new Error("The input names at least one replica.");
    for (const other of others) {
      const difference = evidentDifference(first, other);
      if (!difference) continue;
      const message = `${first.server.url} and ${other.server.url} cannot be replicas of one model: ${difference}. Add them as two models.`;
      throw new Refusal("conflict", message, { details: { field: "replicas" } });
    }

    const model = await changeRegistry(async (tx) => {
      const values = {
        ...details,
        name: details.name ?? first.servedName,
        kind: details.kind ?? (details.parentId ? "fine-tuned" : "base"),
        hosting: "server" as const,
        reference: first.servedName,
        profile: commonProfile(first.profile, ...others.map(({ profile }) => profile)),
        fingerprint: first.fingerprint,
      };
      const added = await insertModel(
        tx,
        actor,
        values,
        probed.map(({ server }) => server.url),
      );
      for (const { server, servedName, profile } of probed) {
        await rereadServer(tx, server);
        await tx
          .insert(modelReplicas)
          .values({ modelId: added.id, serverId: server.id, servedName, profile });
      }
      return added;
    });
    return summarizeModel(actor, model.id);
  });

export const addBuiltIn = operation("servers:manage")
  .route({
    method: "POST",
    path: "/built-in-models",
    summary: "Add a model for the built-in runner, with a job that downloads it",
  })
  .input(modelDetails.partial().extend({ local: localReference }))
  .output(modelSummary)
  .handler(async ({ input, context, signal }) => {
    const { id, profile } = await adoptBuiltIn(context.actor, input, { mustBeNew: true, signal });
    if (!profile) await changeRegistry((tx) => startPreparation(tx, context, id));
    return summarizeModel(context.actor, id);
  });
