import { arrayContains } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { operation } from "@/lib/platform/operation";
import { byId, modelSummary } from "./schemas";
import { summarizeModel, summarizeModels } from "./summarize-models";

export const list = operation("models:view")
  .route({ method: "GET", path: "/models", summary: "List the models in use" })
  .output(z.array(modelSummary))
  .handler(async ({ context }) =>
    (await summarizeModels(context.actor)).filter((m) => m.status !== "archived"),
  );

export const listArchived = operation("models:view")
  .route({ method: "GET", path: "/archived-models", summary: "List the models kept only for their results" })
  .output(z.array(modelSummary))
  .handler(async ({ context }) =>
    (await summarizeModels(context.actor)).filter((m) => m.status === "archived"),
  );

export const get = operation("models:view")
  .route({ method: "GET", path: "/models/{id}", summary: "Read a model and what its last probe found" })
  .input(byId)
  .output(modelSummary)
  .handler(({ input, context }) => summarizeModel(context.actor, input.id));

export const listOwners = operation("servers:manage")
  .route({ method: "GET", path: "/model-owners", summary: "List the trainers, who can own a model" })
  .output(z.array(z.object({ id: z.uuid(), name: z.string(), email: z.string() })))
  .handler(() =>
    db()
      .select({ id: users.id, name: users.name, email: users.email })
      .from(users)
      .where(arrayContains(users.roles, ["trainer"]))
      .orderBy(users.name),
  );
