import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { jobs } from "@/db/schema/jobs";
import { type Actor, OPERATOR, requirePermission } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { Job, JobKind } from "@/lib/platform/jobs/job-kind";
import { isLiveJob } from "@/lib/platform/jobs/lifecycle";
import { runImport } from "./run-import";
import { runPreview } from "./run-preview";
import type { ImportRequest } from "./schemas";
import { deleteUploads } from "./uploads";

/** The job's starter, with the roles that they hold now. */
async function starterOf({ createdBy }: Job): Promise<Actor> {
  if (!createdBy) return OPERATOR;
  const { id, email, name, roles, disabledAt } = only(
    await db().select().from(users).where(eq(users.id, createdBy)),
  );
  const actor: Actor = {
    kind: "user",
    id,
    email,
    name,
    roles: disabledAt ? [] : roles,
    via: "session",
    address: null,
  };
  requirePermission(actor, "datasets:manage");
  return actor;
}

/** The work is one transaction, so it is all done in the plan. A stored result means that it is done already. */
function inOneGo(run: typeof runImport): JobKind {
  return {
    async plan(context) {
      const { job } = context;
      if (job.result === null) await run(await starterOf(job), job.input as ImportRequest, context);
      return { batches: [], stage: { stage: "Done" } };
    },
    step: async () => "finished",
  };
}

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
