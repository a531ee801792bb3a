import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { curations } from "@/db/schema/curation";
import { tasks } from "@/db/schema/tasks";
import { Refusal } from "@/lib/core/errors";
import { findOwnDataset, removeDataset } from "@/lib/features/datasets";
import { tasksReading } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { cancelJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { readCuration } from "./find-curation";
import { findCuration, mayDelete } from "./read-curations";
import { byId } from "./schemas";

export const deleteCuration = operation("datasets:manage")
  .route({
    method: "DELETE",
    path: "/curations/{id}",
    summary: "Stop a curation, or delete it with the dataset and task that it made",
  })
  .input(byId)
  .output(byId)
  .handler(async ({ input: { id }, context: { actor } }) => {
    const found = await findCuration(actor, id);
    const { name, recipe } = found.curation;
    if (!(await mayDelete(actor, found)))
      throw new Refusal("forbidden", `Only the owner of "${name}" can delete it.`);
    return db().transaction(async (tx) => {
      await cancelJob(tx, id);
      // Read again, as the job may have stored its dataset meanwhile.
      const { datasetId } = (await readCuration(id, tx)).curation;
      if (datasetId) {
        const readers = recipe.task ? await tasksReading(actor, name) : [];
        if (readers.some(({ definition }) => definition.name === name))
          await tx.delete(tasks).where(eq(tasks.name, name));
        await removeDataset(tx, actor, await findOwnDataset(actor, datasetId, tx));
      }
      await tx.delete(curations).where(eq(curations.id, id));
      await recordAudit(tx, actor, { action: "curation.delete", object: { id, name } });
      return { id };
    });
  });
