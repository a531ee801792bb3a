import { and, arrayContains, eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { buildBriefs, taskBuilds } from "@/db/schema/task-building";
import { tasks } from "@/db/schema/tasks";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { findOwnDataset, removeDataset } from "@/lib/features/datasets";
import { recordAudit } from "@/lib/platform/audit";
import { cancelJob, resumeJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { ofBuild } from "./briefs";
import { type Build, findBuild } from "./find-build";
import { byBuild } from "./schemas";

const done = z.object({ id: z.uuid() });

function change(
  actor: Actor,
  nameOrId: string,
  verb: string,
  work: (tx: Database, build: Build) => Promise<unknown>,
) {
  return db().transaction(async (tx) => {
    const build = await findBuild(nameOrId, tx);
    const { id, name } = build;
    await work(tx, build);
    await recordAudit(tx, actor, { action: `task-build.${verb}`, object: { id, name } });
    return { id };
  });
}

export const cancel = operation("tasks:manage")
  .route({
    method: "POST",
    path: "/task-builds/{id}/cancel",
    summary: "Stop a build, keeping what is written",
  })
  .input(byBuild)
  .output(done)
  .handler(({ input, context }) =>
    change(context.actor, input.id, "cancel", (tx, { id }) => cancelJob(tx, id)),
  );

export const resume = operation("tasks:manage")
  .route({
    method: "POST",
    path: "/task-builds/{id}/resume",
    summary: "Go on with a build, and ask again where the server failed",
  })
  .input(byBuild)
  .output(done)
  .handler(({ input, context }) =>
    change(context.actor, input.id, "resume", async (tx, { id, name, job }) => {
      if (job.status === "completed") throw new Refusal("conflict", `The build of "${name}" is finished.`);
      await tx
        .update(buildBriefs)
        .set({ state: "waiting", rejections: [] })
        .where(and(ofBuild(id), arrayContains(buildBriefs.rejections, ["server"])));
      await resumeJob(tx, context, id, []);
    }),
  );

async function deleteTask(tx: Database, actor: Actor, datasetId: string, name: string): Promise<void> {
  const dataset = await findOwnDataset(actor, datasetId, tx);
  await tx.delete(tasks).where(and(eq(tasks.datasetId, datasetId), eq(tasks.name, name)));
  await removeDataset(tx, actor, dataset);
}

export const remove = operation("tasks:manage")
  .route({
    method: "DELETE",
    path: "/task-builds/{id}",
    summary: "Delete a build with its drafts, task and data, unless results depend on them",
  })
  .input(byBuild)
  .output(done)
  .handler(({ input, context: { actor } }) =>
    change(actor, input.id, "delete", async (tx, { id, name, datasetId }) => {
      if (datasetId) await deleteTask(tx, actor, datasetId, name);
      await tx.delete(taskBuilds).where(eq(taskBuilds.id, id));
      await cancelJob(tx, id);
    }),
  );
