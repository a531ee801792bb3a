import { z } from "zod";
import { db } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { cancelJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { findCuration, mayDelete } from "./read-curations";
import { byId } from "./schemas";

export const cancelCuration = operation("datasets:manage")
  .route({
    method: "POST",
    path: "/curations/{id}/cancel",
    summary: "Stop a curation, keeping the embeddings that it has made",
  })
  .input(byId)
  .output(z.object({ cancelled: z.boolean() }))
  .handler(async ({ input: { id }, context: { actor } }) => {
    const found = await findCuration(actor, id);
    const { name } = found.curation;
    if (!(await mayDelete(actor, found)))
      throw new Refusal("forbidden", `Only the owner of "${name}" can cancel it.`);
    return db().transaction(async (tx) => {
      const cancelled = await cancelJob(tx, id);
      if (cancelled) await recordAudit(tx, actor, { action: "curation.cancel", object: { id, name } });
      return { cancelled };
    });
  });
