import { eq } from "drizzle-orm";
import { z } from "zod";
import { taskVersions } from "@/db/schema/tasks";
import { type Actor, can } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { renameTask } from "@/lib/core/harness/rename-task";
import { revealQuestions } from "@/lib/features/datasets";
import { operation } from "@/lib/platform/operation";
import { readCatalogue } from "./catalogue";
import { byTaskName, type TaskSummary, taskDetail } from "./schemas";
import { closeHoldIn, describeName, holdsRightToAll } from "./summarize";
import { listVersions, readVersions } from "./versions";

/** Without its data, nothing tells whether a stored task's examples are close-hold. */
const isOwnersOnly = ({ shipped, data, mayChange }: TaskSummary) =>
  !shipped && data === "missing" && !mayChange;

export const getTask = operation("tasks:view")
  .route({ method: "GET", path: "/tasks/{name}", summary: "Describe a task and its versions" })
  .input(byTaskName)
  .output(taskDetail)
  .handler(async ({ input: { name }, context: { actor } }) => {
    const { summary, leaves } = await describeName(actor, await readCatalogue(), name);
    const task = summary.kind === "task" ? leaves[0] : undefined;
    const loads = summary.problem === null;
    return {
      ...summary,
      outputType: task?.definition.scoring.outputType ?? null,
      metrics: task?.definition.scoring.metrics.map((metric) => metric.name) ?? [],
      dataName: task?.stored?.dataset.name ?? (task && summary.wanted?.name) ?? null,
      mayRead: !isOwnersOnly(summary) && (await holdsRightToAll(actor, leaves, "questions")),
      mayExport: loads && can(actor, "tasks:manage") && (await holdsRightToAll(actor, leaves, "export")),
      versions: await listVersions(actor, name),
    };
  });

async function currentSource(actor: Actor, name: string) {
  const { summary, leaves, source } = await describeName(actor, await readCatalogue(), name);
  if (isOwnersOnly(summary)) {
    throw new Refusal("forbidden", `Until "${name}" loads and has data, only its owner can read its source.`);
  }
  return { source, held: closeHoldIn(leaves) };
}

async function versionSource(name: string, number: number) {
  const [found] = await readVersions(name, eq(taskVersions.number, number));
  if (!found) throw new Refusal("not_found", `There is no version ${number} of "${name}".`);
  return { source: found.version.source, held: found.dataset.closeHold ? [found.dataset] : [] };
}

export const readSource = operation("tasks:view")
  .route({
    method: "GET",
    path: "/tasks/{name}/source",
    summary: "Read a task's YAML, or that of one version",
  })
  .input(
    byTaskName.extend({
      version: z.int().min(1).max(1_000_000).optional(),
      copyAs: byTaskName.shape.name.optional().describe("Gives the YAML of a copy with this name"),
    }),
  )
  .output(z.object({ source: z.string() }))
  .handler(async ({ input: { name, version, copyAs }, context: { actor } }) => {
    const { source, held } = await (version ? versionSource(name, version) : currentSource(actor, name));
    // A task file can hold example questions.
    for (const dataset of held)
      await revealQuestions(actor, dataset, "view", { through: "source", task: name });
    return { source: copyAs ? renameTask(source, copyAs) : source };
  });
