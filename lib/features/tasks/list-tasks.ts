import { z } from "zod";
import type { Actor } from "@/lib/core/access/actor";
import { needsJudge } from "@/lib/core/scoring/rules";
import { holdsDatasetRight } from "@/lib/features/datasets";
import { operation } from "@/lib/platform/operation";
import { allEntries, type CatalogueEntry } from "./catalogue";
import { locateData } from "./data-location";
import { type TaskSummary, taskSummary } from "./schemas";

const DATA_STATES = {
  stored: "ready",
  bundled: "ready",
  host: "ready",
  hub: "hub",
  missing: "missing",
} as const;

export async function summarizeEntry(actor: Actor, entry: CatalogueEntry): Promise<TaskSummary> {
  const common = { name: entry.name, shipped: entry.origin === "shipped" };
  if (entry.file.kind === "group") {
    const unknown = { title: null, summary: null, shots: null, datasetId: null, rows: null };
    return {
      ...common,
      ...unknown,
      kind: "group",
      data: "ready",
      closeHold: false,
      mayRun: true,
      needsJudge: false,
    };
  }
  const { definition } = entry.file;
  const { location, stored } = await locateData(entry, definition);
  return {
    ...common,
    kind: "task",
    title: definition.title,
    summary: definition.summary,
    shots: definition.shots ?? 0,
    data: DATA_STATES[location.kind],
    datasetId: stored?.dataset.id ?? null,
    rows: stored?.version.splits.find(({ name }) => name === definition.scoredSplit)?.rows ?? null,
    closeHold: stored?.dataset.closeHold ?? false,
    mayRun: !stored || (await holdsDatasetRight(actor, stored.dataset, "scores")),
    needsJudge: needsJudge(definition.scoring),
  };
}

export const listTasks = operation("tasks:view")
  .route({ method: "GET", path: "/tasks", summary: "List the shipped and stored tasks" })
  .output(z.array(taskSummary))
  .handler(async ({ context }) =>
    Promise.all((await allEntries()).map((entry) => summarizeEntry(context.actor, entry))),
  );
