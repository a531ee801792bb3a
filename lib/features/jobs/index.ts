import { eventIterator } from "@orpc/server";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import type { Actor } from "@/lib/core/access/actor";
import { progressFor } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { jobProgress } from "@/lib/core/jobs/progress";
import { recordAudit } from "@/lib/platform/audit";
import { followJob } from "@/lib/platform/jobs/follow";
import { cancelJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";

const byId = z.object({ id: z.uuid() });

async function ownJob(actor: Actor, id: string) {
  const [job] = await db().select().from(jobs).where(eq(jobs.id, id));
  if (job && (actor.kind === "operator" || job.createdBy === actor.id)) return job;
  throw new Refusal("not_found", "You have started no job with this id.");
}

const watch = operation("account:own")
  .route({
    method: "GET",
    path: "/jobs/{id}/events",
    summary: "Follow a job that you started, until it ends",
  })
  .input(byId)
  .output(eventIterator(z.object({ progress: jobProgress })))
  .handler(async ({ input, context, signal }) => {
    const read = () => ownJob(context.actor, input.id);
    // Read once first, so that a refusal is the reply's status and not its first event.
    await read();
    async function* events() {
      for await (const { progress } of followJob(read, signal))
        yield { progress: progressFor(context.actor, progress) };
    }
    return events();
  });

const cancel = operation("account:own")
  .route({ method: "POST", path: "/jobs/{id}/cancel", summary: "Cancel a job that you started" })
  .input(byId)
  .output(z.object({ cancelled: z.boolean() }))
  .handler(async ({ input, context }) => {
    const job = await ownJob(context.actor, input.id);
    return db().transaction(async (tx) => {
      const cancelled = await cancelJob(tx, job.id);
      if (cancelled) await recordAudit(tx, context.actor, { action: "job.cancel", object: { id: job.id } });
      return { cancelled };
    });
  });

export const operations = { watch, cancel };
