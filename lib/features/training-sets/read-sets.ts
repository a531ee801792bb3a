import { eventIterator } from "@orpc/server";
import { and, between, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { namedBy } from "@/db/rows";
import { datasetRows, datasets, datasetVersions } from "@/db/schema/datasets";
import { jobs } from "@/db/schema/jobs";
import { trainingSets } from "@/db/schema/training-sets";
import { Refusal } from "@/lib/core/errors";
import { jobProgress } from "@/lib/core/jobs/progress";
import type { TrainingRow } from "@/lib/core/training-data/example";
import { followJob, progressOf } from "@/lib/platform/jobs/follow";
import { operation } from "@/lib/platform/operation";
import { bySet, SPLITS, shownRow, type TrainingSet, trainingSet } from "./schemas";

function selectSets() {
  return db()
    .select({ set: trainingSets, job: jobs, version: datasetVersions, dataset: datasets })
    .from(trainingSets)
    .innerJoin(jobs, eq(jobs.id, trainingSets.id))
    .leftJoin(datasetVersions, eq(datasetVersions.id, trainingSets.versionId))
    .leftJoin(datasets, eq(datasets.id, datasetVersions.datasetId));
}

type FoundSet = Awaited<ReturnType<typeof selectSets>>[number];

export async function findSet(nameOrId: string): Promise<FoundSet> {
  const [found] = await selectSets().where(namedBy(trainingSets, nameOrId));
  if (found) return found;
  throw new Refusal("not_found", `There is no training set named "${nameOrId}".`);
}

/** A set whose rows may be read and trained on. It checks no permission. */
export async function findBuiltSet(nameOrId: string) {
  const { set, job, version, dataset } = await findSet(nameOrId);
  if (!version || !dataset)
    throw new Refusal("conflict", `"${set.name}" has no rows: its build is ${job.status}.`);
  if (dataset.closeHold) throw new Refusal("forbidden", `"${set.name}" has been marked close-hold.`);
  return { set, version, dataset };
}

function describeSet({ set, job, version }: FoundSet): TrainingSet {
  return {
    ...set,
    progress: progressOf(job),
    hash: version?.hash ?? null,
    createdAt: set.createdAt.toISOString(),
  };
}

export const listSets = operation("training:manage")
  .route({ method: "GET", path: "/training-sets", summary: "List the training sets, newest first" })
  .output(z.array(trainingSet))
  .handler(async () => (await selectSets().orderBy(desc(trainingSets.createdAt))).map(describeSet));

export const getSet = operation("training:manage")
  .route({ method: "GET", path: "/training-sets/{id}", summary: "Read a training set's recipe and report" })
  .input(bySet)
  .output(trainingSet)
  .handler(async ({ input }) => describeSet(await findSet(input.id)));

export const watchSet = operation("training:manage")
  .route({ method: "GET", path: "/training-sets/{id}/events", summary: "Follow a set's build until it ends" })
  .input(bySet)
  .output(eventIterator(z.object({ progress: jobProgress })))
  .handler(async ({ input, signal }) => {
    const read = async () => (await findSet(input.id)).job;
    await read();
    return followJob(read, signal);
  });

function turnsOf(row: TrainingRow) {
  if ("text" in row) return [{ role: "text", content: row.text }];
  if (!("chosen" in row)) return row.messages;
  return [...row.messages, { ...row.chosen, role: "chosen" }, { ...row.rejected, role: "rejected" }];
}

export const listRows = operation("training:manage")
  .route({
    method: "GET",
    path: "/training-sets/{id}/rows",
    summary: "Read a page of rows, with their origins",
  })
  .input(
    bySet.extend({
      split: z.enum(SPLITS).default("train"),
      from: z.int().min(0).max(1e9).default(0),
      limit: z.int().min(1).max(100).default(10),
    }),
  )
  .output(z.array(shownRow))
  .handler(async ({ input: { id, split, from, limit } }) => {
    const { version } = await findBuiltSet(id);
    const page = between(datasetRows.position, from, from + limit - 1);
    const stored = await db()
      .select()
      .from(datasetRows)
      .where(and(eq(datasetRows.versionId, version.id), eq(datasetRows.split, split), page))
      .orderBy(datasetRows.position);
    return stored.map(({ position, data }) => {
      const row: TrainingRow = JSON.parse(data);
      return { position, turns: turnsOf(row), origin: row.origin };
    });
  });
