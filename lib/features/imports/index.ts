import { text } from "node:stream/consumers";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { type Actor, requirePermission } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { deleteFile, readStoredFile } from "@/lib/platform/file-store";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { earlierVersion } from "./destination";
import { importPreview, importRequest, importResult, previewRequest } from "./schemas";
import { findUploads } from "./uploads";

export { taskSourceOf } from "./bank-task";
export { withSource } from "./open-source";
export { deleteUploads, findUploads } from "./uploads";

const byJobId = z.object({ id: z.uuid().describe("A job, which /jobs/{id}/events follows") });

export const loadImportJobs = () => import("./import-job");

async function resultOf(actor: Actor, kind: string, id: string): Promise<unknown> {
  const own = actor.kind === "user" ? eq(jobs.createdBy, actor.id) : undefined;
  const [job] = await db()
    .select()
    .from(jobs)
    .where(and(eq(jobs.id, id), eq(jobs.kind, kind), own));
  if (!job) throw new Refusal("not_found", "You have started no import with this id.");
  if (job.result !== null) return job.result;
  throw new Refusal(
    job.failureCode ?? "conflict",
    job.message ?? `The import is ${job.status}, and has no result.`,
  );
}

const start = operation("datasets:manage")
  .route({
    method: "POST",
    path: "/imports",
    summary: "Import a dataset or a question bank",
    successStatus: 201,
  })
  .input(importRequest.strict())
  .output(byJobId)
  .handler(async ({ input, context }) => {
    const { actor } = context;
    const { name, source } = input;
    if (source.kind === "path") requirePermission(actor, "host:operate");
    if (source.kind === "upload") await findUploads(actor, source.fileIds);
    await earlierVersion(actor, input);
    return db().transaction(async (tx) => {
      const { id } = await startJob(tx, context, "import", input);
      await recordAudit(tx, actor, {
        action: "import.start",
        object: { id, name },
        details: { source: source.kind },
      });
      return { id };
    });
  });

const result = operation("datasets:manage")
  .route({
    method: "GET",
    path: "/imports/{id}",
    summary: "Read what your finished import stored and skipped",
  })
  .input(byJobId)
  .output(importResult)
  .handler(async ({ input, context }) =>
    importResult.parse(await resultOf(context.actor, "import", input.id)),
  );

const startPreview = operation("datasets:manage")
  .route({
    method: "POST",
    path: "/import-previews",
    summary: "See how uploads would be imported",
    successStatus: 201,
  })
  .input(previewRequest.strict())
  .output(byJobId)
  .handler(async ({ input, context }) => {
    await findUploads(context.actor, input.source.fileIds);
    return db().transaction((tx) => startJob(tx, context, "import-preview", input));
  });

const takePreview = operation("datasets:manage")
  .route({ method: "POST", path: "/import-previews/{id}/take", summary: "Read your finished preview, once" })
  .input(byJobId)
  .output(importPreview)
  .handler(async ({ input, context }) => {
    const fileId = String(await resultOf(context.actor, "import-preview", input.id));
    const preview = await text(readStoredFile(fileId));
    if (!preview) throw new Refusal("not_found", "This preview has been read already. Start another.");
    await deleteFile(db(), fileId);
    return JSON.parse(preview);
  });

export const operations = { start, result, startPreview, takePreview };
