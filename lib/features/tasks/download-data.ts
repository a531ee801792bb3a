import { z } from "zod";
import { db } from "@/db/client";
import { recordAudit } from "@/lib/platform/audit";
import type { JobKind } from "@/lib/platform/jobs/job-kind";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { loadData } from "./load-data";
import { type FrozenTask, resolveTasks } from "./resolve-tasks";
import { byTaskName } from "./schemas";

export const downloadData = operation("tasks:manage")
  .route({ method: "POST", path: "/tasks/{name}/download", summary: "Fetch a task's data from the Hub now" })
  .input(byTaskName)
  .output(z.object({ jobId: z.uuid().nullable().describe("Null when there is nothing to fetch") }))
  .handler(async ({ input: { name }, context }) => {
    const { tasks } = await resolveTasks(context.actor, [name], { allowMissingData: true });
    const onHub = tasks.filter(({ location }) => location.kind === "hub");
    if (onHub.length === 0) return { jobId: null };
    return db().transaction(async (tx) => {
      const { id } = await startJob(tx, context, "download-task-data", onHub);
      await recordAudit(tx, context.actor, { action: "task.download", object: { id: name, name } });
      return { jobId: id };
    });
  });

export const downloadJob: JobKind = {
  plan: async () => ({ batches: [{ key: "download" }], stage: { stage: "Downloading" } }),
  async step(_, context) {
    for (const { definition, location } of context.job.input as FrozenTask[]) {
      await loadData(definition, location, context);
    }
    return "finished";
  },
};
