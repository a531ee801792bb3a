import { isDeepStrictEqual } from "node:util";
import { and, eq, inArray, type SQL } from "drizzle-orm";
import { db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { runs } from "@/db/schema/evaluations";
import { promptSets, taskVersions } from "@/db/schema/tasks";
import type { Actor } from "@/lib/core/access/actor";
import { Settings } from "@/lib/core/harness/settings";
import { hasDatasetRight } from "@/lib/features/datasets";
import type { TaskDetail } from "./schemas";

export function readVersions(name: string, where: SQL) {
  const sets = db()
    .select({ id: promptSets.id })
    .from(promptSets)
    .where(eq(promptSets.taskVersionId, taskVersions.id));
  return db()
    .select({
      version: taskVersions,
      dataset: datasets,
      data: { number: datasetVersions.number, hash: datasetVersions.hash },
      runs: db().$count(runs, inArray(runs.promptSetId, sets)),
    })
    .from(taskVersions)
    .innerJoin(datasetVersions, eq(datasetVersions.id, taskVersions.datasetVersionId))
    .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId))
    .where(and(eq(taskVersions.taskName, name), where))
    .orderBy(taskVersions.number);
}

/** Names of settings alone: their values may hold example questions. */
export async function listVersions(actor: Actor, name: string): Promise<TaskDetail["versions"]> {
  const rows = await readVersions(name, hasDatasetRight(actor, "scores"));
  const states = rows.map(({ version, data }) =>
    Settings.read(version.source, name).toDict().set("data", data.hash),
  );
  const versions = rows.map(({ version, dataset, data, runs }, place) => {
    const [before, now] = [states[place - 1] ?? states[place], states[place]];
    const keys = new Set([...(now?.keys() ?? []), ...(before?.keys() ?? [])]);
    return {
      number: version.number,
      createdAt: version.createdAt.toISOString(),
      dataset: { id: dataset.id, name: dataset.name, version: data.number },
      changes: [...keys].filter((key) => !isDeepStrictEqual(before?.get(key), now?.get(key))).map(String),
      runs,
    };
  });
  return versions.reverse();
}
