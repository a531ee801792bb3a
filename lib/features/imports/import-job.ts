import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { requirePermission } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { inOneStep } from "@/lib/platform/jobs/job-kind";
import { isLiveJob } from "@/lib/platform/jobs/lifecycle";
import { currentStarter } from "@/lib/platform/jobs/starter";
import { runImport } from "./run-import";
import { runPreview } from "./run-preview";
import type { ImportRequest } from "./schemas";
import { deleteUploads } from "./uploads";

/** The work is one transaction, so a stored result means that it is done already. */
const inOneGo = (run: typeof runImport) =>
  inOneStep(async (context) => {
    const { job } = context;
    if (job.result !== null) return;
    const actor = await currentStarter(job);
    requirePermission(actor, "datasets:manage");
    await run(actor, job.input as ImportRequest, context);
  });

export const previewJob = inOneGo(runPreview);

export const importJob = inOneGo(async (actor, request, context) => {
  try {
    await runImport(actor, request, context);
  } catch (error) {
    // After a crash, or when the worker is stopping, the next attempt needs the uploads.
    const cancelled = (await db().$count(jobs, and(eq(jobs.id, context.job.id), isLiveJob))) === 0;
    if (cancelled || (error instanceof Refusal && !context.signal.aborted))
      await deleteUploads(db(), request);
    throw error;
  }
});
