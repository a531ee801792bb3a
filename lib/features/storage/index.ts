import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { files } from "@/db/schema/files";
import { jobs } from "@/db/schema/jobs";
import { userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { ROWS_A_PAGE } from "@/lib/core/listing";
import { recordAudit } from "@/lib/platform/audit";
import { freeBytes } from "@/lib/platform/disk";
import { environment } from "@/lib/platform/environment";
import { isLiveJob, startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { largestItems } from "./items";
import { deleteModelFiles, modelItems } from "./model-files";
import { itemKind, storageUse } from "./schemas";
import { readTotals } from "./totals";

export { readTotals };
export const loadReclaimJob = async () => (await import("./reclaim-job")).reclaimJob;

const RECLAIM = "reclaim-space";
const isReclaiming = and(eq(jobs.kind, RECLAIM), isLiveJob);
const byId = z.object({ id: z.uuid() });

const read = operation("storage:view")
  .route({ method: "GET", path: "/storage", summary: "See what takes up the disk, the largest first" })
  .input(z.object({ kind: itemKind.optional(), page: z.int().min(1).max(10_000).default(1) }).prefault({}))
  .output(storageUse)
  .handler(async ({ input: { kind, page }, context: { actor } }) => {
    const end = page * ROWS_A_PAGE;
    const found = await Promise.all(
      (kind ? [kind] : itemKind.options).map((kind) =>
        kind === "model" ? modelItems(actor) : largestItems(actor, kind, end + 1),
      ),
    );
    const items = found.flat().sort((a, b) => b.bytes - a.bytes);
    const [job] = await db()
      .select({ id: jobs.id, createdBy: jobs.createdBy })
      .from(jobs)
      .where(isReclaiming);
    return {
      totals: await readTotals(),
      freeBytes: await freeBytes(environment().MILBENCH_HOME),
      items: items.slice(end - ROWS_A_PAGE, end),
      more: items.length > end,
      reclaiming: job?.createdBy === userIdOf(actor) ? job.id : null,
    };
  });

const deleteUpload = operation("storage:view")
  .route({
    method: "DELETE",
    path: "/files/{id}",
    summary: "Delete an upload of yours that nothing has used",
  })
  .input(byId)
  .output(byId)
  .handler(({ input: { id }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const own = sql`${files.ownerId} is not distinct from ${userIdOf(actor)}::uuid`;
      const [file] = await tx
        .delete(files)
        .where(and(eq(files.id, id), eq(files.kept, false), own))
        .returning();
      if (!file) throw new Refusal("not_found", "You have no unused upload with this id.");
      await recordAudit(tx, actor, { action: "file.delete", object: file });
      return { id };
    }),
  );

const reclaim = operation("settings:manage")
  .route({
    method: "POST",
    path: "/storage/reclaim",
    summary: "Start a job that gives the room of deleted things back to the disk",
    successStatus: 201,
  })
  .output(byId)
  .handler(({ context }) =>
    db().transaction(async (tx) => {
      if (await tx.$count(jobs, isReclaiming))
        throw new Refusal("conflict", "Space is being given back already. Wait for that to end.");
      const { id } = await startJob(tx, context, RECLAIM, {});
      await recordAudit(tx, context.actor, { action: "storage.reclaim", object: { id } });
      return { id };
    }),
  );

export const operations = { read, deleteUpload, deleteModelFiles, reclaim };
