import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { datasets } from "@/db/schema/datasets";
import { type Actor, requirePermission, userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { kindOfColumns, LAYOUTS } from "@/lib/core/training-data/read-example";
import { storeVersion } from "@/lib/features/datasets";
import { deleteUploads, findUploads, withSource } from "@/lib/features/imports";
import { type ImportRequest, importRequest } from "@/lib/features/imports/schemas";
import { readTaskData } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { inOneStep, type StepContext } from "@/lib/platform/jobs/job-kind";
import { startJob, storeJobResult } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { dataImportRequest } from "./schemas";
import { trainingSplit } from "./training-split";

interface ImportInput {
  actor: Actor;
  request: ImportRequest;
}

const nameTaken = (name: string) =>
  new Refusal("conflict", `The name "${name}" is taken. Choose another.`, { details: { field: "name" } });

export const importData = operation("training:manage")
  .route({
    method: "POST",
    path: "/training-sources",
    summary: "Import instruction or preference data",
    successStatus: 201,
  })
  .input(dataImportRequest.strict())
  .output(z.object({ id: z.uuid().describe("A job, which /jobs/{id}/events follows") }))
  .handler(async ({ input, context }) => {
    const { actor } = context;
    const { name, source } = input;
    if (source.kind === "path") requirePermission(actor, "host:operate");
    if (source.kind === "upload") await findUploads(actor, source.fileIds);
    // A task finds its data by name, and a trainer must not be able to supply it.
    const { wanted } = await readTaskData();
    if (wanted.includes(name) || (await db().$count(datasets, eq(datasets.name, name))) > 0)
      throw nameTaken(name);
    const starter = actor.kind === "user" ? { ...actor, sessionId: undefined } : actor;
    const frozen: ImportInput = { actor: starter, request: importRequest.parse({ ...input, public: true }) };
    return db().transaction(async (tx) => {
      const { id } = await startJob(tx, context, "import-training-data", frozen);
      await recordAudit(tx, actor, {
        action: "import.start",
        object: { id, name },
        details: { source: source.kind },
      });
      return { id };
    });
  });

function runImport({ actor, request }: ImportInput, context: StepContext): Promise<void> {
  const { name } = request;
  return withSource(actor, request, context, async ({ open, origin }) => {
    const split = trainingSplit((await open({ as: "rows" })).splits);
    async function* rows() {
      let known = false;
      for await (const batch of split?.rows() ?? []) {
        known ||= batch.some((row) => kindOfColumns(Object.keys(JSON.parse(row))));
        if (!known) throw new Refusal("invalid", `${origin} is in none of these layouts: ${LAYOUTS}.`);
        yield batch;
      }
    }
    await db().transaction(async (tx) => {
      const dataset = { name, closeHold: false, ownerId: userIdOf(actor) };
      const splits = [{ name: "train", rows }];
      const stored = await storeVersion(tx, { dataset, origin, splits, signal: context.signal });
      if (stored.version.number > 1) throw nameTaken(name);
      const result = { rows: stored.version.splits[0]?.rows };
      await recordAudit(tx, actor, {
        action: "dataset.import",
        object: stored.dataset,
        details: { origin, ...result },
      });
      await deleteUploads(tx, request);
      const kept = await storeJobResult(tx, context.job.id, result);
      if (!kept) throw new Refusal("conflict", "The import was cancelled.");
    });
  });
}

export const importDataJob = inOneStep(async (context) => {
  if (context.job.result === null) await runImport(context.job.input as ImportInput, context);
});
