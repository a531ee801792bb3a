import { eventIterator } from "@orpc/server";
import { desc, eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { buildDocuments, taskBuilds } from "@/db/schema/task-building";
import type { Actor } from "@/lib/core/access/actor";
import { jobProgress } from "@/lib/core/jobs/progress";
import { holdsDatasetRight, latestVersion } from "@/lib/features/datasets";
import { followJob } from "@/lib/platform/jobs/follow";
import { operation } from "@/lib/platform/operation";
import { tallyWriting } from "./briefs";
import { countDrafts } from "./drafts";
import { type Build, findBuild, selectBuilds, summarizeBuild } from "./find-build";
import { buildDetail, buildSummary, byBuild } from "./schemas";
import { measureVersion } from "./store-questions";

/** A review or an import may have changed the questions since they were measured. */
async function currentShortcuts(actor: Actor, build: Build) {
  const data = build.dataset && (await latestVersion(build.dataset.name));
  if (!data || !(await holdsDatasetRight(actor, data.dataset, "scores"))) return null;
  return data.version.id === build.shortcuts?.versionId
    ? build.shortcuts
    : measureVersion(db(), build, data.version);
}

export const list = operation("tasks:manage")
  .route({ method: "GET", path: "/task-builds", summary: "List the tasks built from corpora, newest first" })
  .output(z.array(buildSummary))
  .handler(async () =>
    (await selectBuilds().orderBy(desc(taskBuilds.createdAt), taskBuilds.name)).map(summarizeBuild),
  );

export const get = operation("tasks:manage")
  .route({
    method: "GET",
    path: "/task-builds/{id}",
    summary: "Read a build's sources, counts and shortcuts",
  })
  .input(byBuild)
  .output(buildDetail)
  .handler(async ({ input, context }) => {
    const build = await findBuild(input.id);
    const { id, reservedOnly, seed, createdBy } = build;
    const { citation, buildId } = buildDocuments;
    const documents = await db()
      .select({ citation })
      .from(buildDocuments)
      .where(eq(buildId, id))
      .orderBy(citation);
    return {
      ...{ ...summarizeBuild(build), reservedOnly, seed, createdBy },
      generator: build.generator?.name ?? null,
      judge: build.judge?.name ?? null,
      documents: documents.map((document) => document.citation),
      writing: await tallyWriting(id),
      shortcuts: await currentShortcuts(context.actor, build),
      drafts: await countDrafts(id),
    };
  });

export const watch = operation("tasks:manage")
  .route({ method: "GET", path: "/task-builds/{id}/events", summary: "Follow a build until it ends" })
  .input(byBuild)
  .output(eventIterator(z.object({ progress: jobProgress })))
  .handler(async ({ input, signal }) => {
    const { id } = await findBuild(input.id);
    return followJob(async () => (await findBuild(id)).job, signal);
  });
