import { and, ne } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { reviewDecisions } from "@/db/schema/review";
import { Refusal } from "@/lib/core/errors";
import { storeRepair } from "@/lib/features/datasets";
import { findRescorings, startRescoring } from "@/lib/features/evaluations";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { ofTask, readDecisions } from "./decisions";
import { findReviewedTask, lockAsOwner } from "./reviewed-task";
import { byTask, repair } from "./schemas";

export const apply = operation("datasets:manage")
  .route({
    method: "POST",
    path: "/tasks/{name}/review/repairs",
    summary: "Apply the staged changes as one new version, and rescore the stored runs",
    successStatus: 201,
  })
  .input(
    byTask.extend({ version: z.int().describe("The number of the dataset version that the reviewer saw") }),
  )
  .output(repair)
  .handler(async ({ input, context }) => {
    const { actor } = context;
    const task = await findReviewedTask(actor, input.name);
    const rescorings = await findRescorings(actor, task.version);
    return db().transaction(async (tx) => {
      await lockAsOwner(tx, actor, task, input.version);
      const staged = (await readDecisions(tx, task)).filter(({ action }) => action !== "fine");
      if (staged.length === 0) throw new Refusal("invalid", "No changes are staged.");
      if (staged.some(({ outdated }) => outdated)) {
        throw new Refusal(
          "conflict",
          "Some questions have changed since their changes were staged. Undo those marked as outdated.",
        );
      }
      const { version } = await storeRepair(tx, task, task.definition.scoredSplit, staged);
      await tx.delete(reviewDecisions).where(and(ofTask(task), ne(reviewDecisions.action, "fine")));
      const changes = staged.map(({ rowId, action, why, reviewer }) => ({ rowId, action, why, reviewer }));
      const details = { task: input.name, version: version.number, changes };
      await recordAudit(tx, actor, { action: "dataset.repair", object: task.dataset, details });
      const evaluations = [];
      for (const rescoring of rescorings) {
        const id = await startRescoring(tx, context, rescoring, version);
        evaluations.push({ id, task: rescoring.task.definition.name, runs: rescoring.sources.length });
      }
      const retired = staged.filter(({ action }) => action === "retire").length;
      return { version: version.number, changed: staged.length - retired, retired, evaluations };
    });
  });
