import { and, asc, between, eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { datasetRows } from "@/db/schema/datasets";
import { operation } from "@/lib/platform/operation";
import { revealQuestions } from "./exposure";
import { findStored, requireSplit } from "./find-dataset";
import { byDatasetId, rowPage } from "./schemas";

const MOST = 2 ** 30;

export const rowsWanted = byDatasetId.extend({
  version: z.int().min(1).max(MOST).optional().describe("The newest by default"),
  split: z.string().max(200).optional(),
});

export const listRows = operation("datasets:manage")
  .route({ method: "GET", path: "/datasets/{id}/rows", summary: "Read a page of a dataset's rows" })
  .input(
    rowsWanted.extend({
      from: z.int().min(0).max(MOST).default(0),
      limit: z.int().min(1).max(100).default(20),
    }),
  )
  .output(rowPage)
  .handler(async ({ input: { id, from, limit, ...wanted }, context: { actor } }) => {
    const { dataset, version } = await findStored(id, wanted.version);
    const usual = version.splits.find(({ name }) => name === "test") ?? version.splits[0];
    const split = requireSplit(version, wanted.split ?? usual?.name ?? "");
    const place = { version: version.number, split: split.name };
    await revealQuestions(actor, dataset, "view", { through: "dataset", ...place, from });
    const rows = await db()
      .select({ position: datasetRows.position, id: datasetRows.rowId, data: datasetRows.data })
      .from(datasetRows)
      .where(
        and(
          eq(datasetRows.versionId, version.id),
          eq(datasetRows.split, split.name),
          between(datasetRows.position, from, from + limit - 1),
        ),
      )
      .orderBy(asc(datasetRows.position));
    return { ...place, total: split.rows, rows };
  });
