import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { clusters } from "@/db/schema/clusters";
import { modelReplicas, models, servers } from "@/db/schema/models";
import { operation } from "@/lib/platform/operation";
import { knownWeights } from "./schemas";

export const weights = operation("training:manage")
  .route({
    method: "GET",
    path: "/cluster-weights",
    summary: "List your models that were trained or served on a cluster, with their weights",
  })
  .output(z.array(knownWeights))
  .handler(({ context: { actor } }) =>
    db()
      .selectDistinct({ id: models.id, name: models.name, clusterId: clusters.id, weights: models.reference })
      .from(models)
      .innerJoin(modelReplicas, eq(modelReplicas.modelId, models.id))
      .innerJoin(servers, eq(servers.id, modelReplicas.serverId))
      .innerJoin(clusters, eq(clusters.id, servers.clusterId))
      .where(and(isNull(models.archivedAt), actor.kind === "user" ? eq(models.ownerId, actor.id) : undefined))
      .orderBy(models.name),
  );
