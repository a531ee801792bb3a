import { z } from "zod";
import { db } from "@/db/client";
import { trainingSets } from "@/db/schema/training-sets";
import { nameOf } from "@/lib/core/access/actor";
import { stageData } from "@/lib/core/recipes/recipe";
import { recipe as setRecipe } from "@/lib/core/training-data/recipe";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { findTrainingData } from "./find-data";

export const cleanSet = operation("training:manage")
  .route({
    method: "POST",
    path: "/cleaned-training-sets",
    summary: "Copy a set or preference dataset, without the rows that quote today's evaluation questions",
    successStatus: 201,
  })
  .input(z.strictObject({ data: stageData }))
  .output(z.object({ id: z.uuid(), name: z.string() }))
  .handler(async ({ input, context }) => {
    const { name: original, kind, set, dataset } = await findTrainingData(input.data);
    const recipe =
      set?.recipe ??
      setRecipe.parse({ sources: [{ type: "dataset", name: dataset.name }], validationPercent: 0 });
    const stem = original
      .replace(/ \(cleaned(?: \d+)?\)$/, "")
      .slice(0, 85)
      .toWellFormed();
    return db().transaction(async (tx) => {
      const { id } = await startJob(tx, context, "build-training-set", { cleans: input.data });
      for (let number = 1; ; number++) {
        const name = `${stem} (cleaned${number > 1 ? ` ${number}` : ""})`;
        const values = { id, name, kind, recipe, createdBy: nameOf(context.actor) };
        const [made] = await tx.insert(trainingSets).values(values).onConflictDoNothing().returning();
        if (!made) continue;
        const entry = { action: "training-set.clean", object: { id, name }, details: { original } } as const;
        await recordAudit(tx, context.actor, entry);
        return { id, name };
      }
    });
  });
