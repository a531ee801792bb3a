import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { refuseIfReferenced } from "@/lib/platform/dependents";
import { operation } from "@/lib/platform/operation";
import { deleteContents, removeDataset } from "./change-dataset";
import { findOwnDataset, findStored } from "./find-dataset";
import { byDatasetId } from "./schemas";

const byVersion = byDatasetId.extend({ version: z.int32().min(1) });

export const deleteVersion = operation("datasets:manage")
  .route({
    method: "DELETE",
    path: "/datasets/{id}/versions/{version}",
    summary: "Delete an earlier version that no result depends on",
  })
  .input(byVersion)
  .output(byVersion)
  .handler(({ input, context: { actor } }) =>
    db()
      .transaction(async (tx) => {
        const dataset = await findOwnDataset(actor, input.id, tx);
        const { version } = await findStored(input.id, input.version);
        if (version.id === (await findStored(input.id)).version.id)
          throw new Refusal(
            "conflict",
            "Tasks read the newest version. Add another, or delete the whole dataset.",
          );
        if (await tx.$count(datasetVersions, eq(datasetVersions.repairOf, version.id)))
          throw new Refusal(
            "conflict",
            "Later versions are repairs of this one, and are matched against it.",
          );
        await deleteContents(tx, dataset, version.id);
        const details = { version: version.number };
        await recordAudit(tx, actor, { action: "dataset.delete-version", object: dataset, details });
        return input;
      })
      .catch(refuseIfReferenced),
  );

export const deleteTrainingData = operation("training:manage")
  .route({
    method: "DELETE",
    path: "/training-sources/{id}",
    summary: "Delete training data that you imported, or your preference dataset",
  })
  .input(byDatasetId)
  .output(byDatasetId)
  .handler(({ input: { id }, context: { actor } }) =>
    db()
      .transaction(async (tx) => {
        const [dataset] = await tx.select().from(datasets).where(eq(datasets.id, id)).for("no key update");
        if (!dataset || dataset.closeHold || (actor.kind === "user" && dataset.ownerId !== actor.id))
          throw new Refusal("not_found", "You have no training data with this id.");
        return removeDataset(tx, actor, dataset);
      })
      .catch(refuseIfReferenced),
  );
