import { asc, desc, eq, type SQL } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import type { Actor } from "@/lib/core/access/actor";
import { operation } from "@/lib/platform/operation";
import { hasDatasetRight, ownsDataset } from "./access";
import { bankTaskOf } from "./bank-task";
import { noSuchDataset } from "./find-dataset";
import { byDatasetId, datasetDetail, datasetSummary } from "./schemas";

/** Every evaluator sees a dataset's name, size and owner, and so knows whom to ask for more. */
async function summaries(actor: Actor, where?: SQL) {
  const found = await db()
    .selectDistinctOn([datasets.name], {
      dataset: datasets,
      version: datasetVersions,
      owner: users.name,
      may: {
        scores: hasDatasetRight(actor, "scores").mapWith(Boolean),
        questions: hasDatasetRight(actor, "questions").mapWith(Boolean),
        export: hasDatasetRight(actor, "export").mapWith(Boolean),
        manage: ownsDataset(actor).mapWith(Boolean),
      },
    })
    .from(datasets)
    .innerJoin(datasetVersions, eq(datasetVersions.datasetId, datasets.id))
    .leftJoin(users, eq(users.id, datasets.ownerId))
    .where(where)
    .orderBy(asc(datasets.name), desc(datasetVersions.number));
  return found.map(({ dataset, version, owner, may }) => ({
    ...{ ...dataset, owner, may },
    isBank: version.bank !== null,
    tagColumns: version.bank?.tagColumns ?? [],
    version: version.number,
    updatedAt: version.createdAt.toISOString(),
    splits: version.splits,
  }));
}

export const listDatasets = operation("datasets:manage")
  .route({ method: "GET", path: "/datasets", summary: "List the datasets, or find one by its name" })
  .input(z.object({ name: z.string().max(2000).optional() }).prefault({}))
  .output(z.array(datasetSummary))
  .handler(({ input: { name }, context: { actor } }) =>
    summaries(actor, name === undefined ? undefined : eq(datasets.name, storable(name))),
  );

export const getDataset = operation("datasets:manage")
  .route({ method: "GET", path: "/datasets/{id}", summary: "Read a dataset's versions and splits" })
  .input(byDatasetId)
  .output(datasetDetail)
  .handler(async ({ input: { id }, context: { actor } }) => {
    const [summary] = await summaries(actor, eq(datasets.id, id));
    if (!summary) throw noSuchDataset();
    const versions = await db()
      .select()
      .from(datasetVersions)
      .where(eq(datasetVersions.datasetId, id))
      .orderBy(desc(datasetVersions.number));
    return {
      ...summary,
      task: (await bankTaskOf(db(), summary))?.name ?? null,
      versions: versions.map((version) => ({
        ...version,
        origin: summary.may.questions ? version.origin : null,
        createdAt: version.createdAt.toISOString(),
      })),
    };
  });
