import { desc, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { models } from "@/db/schema/models";
import { trainingJobs } from "@/db/schema/training";
import { operation } from "@/lib/platform/operation";
import { trainedModel } from "./schemas";

export const listTrained = operation("training:manage")
  .route({
    method: "GET",
    path: "/trained-models",
    summary: "List the models that can be trained further, newest first",
  })
  .output(z.array(trainedModel))
  .handler(() =>
    db()
      .select({ id: models.id, name: models.name, clusterId: trainingJobs.clusterId })
      .from(trainingJobs)
      .innerJoin(models, eq(models.id, trainingJobs.modelId))
      .where(isNull(models.archivedAt))
      .orderBy(desc(trainingJobs.createdAt)),
  );
