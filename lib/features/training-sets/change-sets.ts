import { and, eq, inArray, isNull, not } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { datasets } from "@/db/schema/datasets";
import { jobs } from "@/db/schema/jobs";
import { trainingSets } from "@/db/schema/training-sets";
import { nameOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { deleteContents } from "@/lib/features/datasets";
import { recordAudit } from "@/lib/platform/audit";
import { cancelJob, isLiveJob, startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { openSources } from "./open-sources";
import { findSet } from "./read-sets";
import { buildRequest, bySet } from "./schemas";

const byId = z.object({ id: z.uuid() });

export const buildSet = operation("training:manage")
  .route({ method: "POST", path: "/training-sets", summary: "Build a training set", successStatus: 201 })
  .input(buildRequest.strict())
  .output(byId)
  .handler(async ({ input: { name, ...asked }, context }) => {
    const { kind, opened } = await openSources(asked.sources);
    const sources = asked.sources.map((source, place) => ({
      ...source,
      name: opened[place]?.name ?? source.name,
    }));
    return db().transaction(async (tx) => {
      // A build that came to nothing does not keep its name.
      const ended = inArray(trainingSets.id, tx.select({ id: jobs.id }).from(jobs).where(not(isLiveJob)));
      await tx
        .delete(trainingSets)
        .where(and(eq(trainingSets.name, name), isNull(trainingSets.versionId), ended));
      const { id } = await startJob(tx, context, "build-training-set", {});
      const values = { id, name, kind, recipe: { ...asked, sources }, createdBy: nameOf(context.actor) };
      const [set] = await tx.insert(trainingSets).values(values).onConflictDoNothing().returning();
      if (!set) {
        const message = `A training set named "${name}" exists, and a set never changes. Choose another name.`;
        throw new Refusal("conflict", message, { details: { field: "name" } });
      }
      await recordAudit(tx, context.actor, {
        action: "training-set.build",
        object: { id, name },
        details: { sources },
      });
      return { id };
    });
  });

export const cancelBuild = operation("training:manage")
  .route({ method: "POST", path: "/training-sets/{id}/cancel", summary: "Stop building a training set" })
  .input(bySet)
  .output(z.object({ cancelled: z.boolean() }))
  .handler(async ({ input, context: { actor } }) => {
    const { id, name } = (await findSet(input.id)).set;
    return db().transaction(async (tx) => {
      const cancelled = await cancelJob(tx, id);
      if (cancelled) await recordAudit(tx, actor, { action: "training-set.cancel", object: { id, name } });
      return { cancelled };
    });
  });

export const deleteSet = operation("training:manage")
  .route({
    method: "DELETE",
    path: "/training-sets/{id}",
    summary: "Delete a training set, or stop its build",
  })
  .input(bySet)
  .output(byId)
  .handler(async ({ input, context: { actor } }) => {
    const { id, name } = (await findSet(input.id)).set;
    return db().transaction(async (tx) => {
      await cancelJob(tx, id);
      // Read again, as the build may have stored its rows meanwhile.
      const { dataset } = await findSet(id);
      await tx.delete(trainingSets).where(eq(trainingSets.id, id));
      if (dataset) {
        await deleteContents(tx, dataset);
        await tx.delete(datasets).where(eq(datasets.id, dataset.id));
      }
      await recordAudit(tx, actor, { action: "training-set.delete", object: { id, name } });
      return { id };
    });
  });
