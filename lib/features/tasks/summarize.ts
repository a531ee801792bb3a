import { inArray } from "drizzle-orm";
import { db } from "@/db/client";
import { taskSources } from "@/db/schema/task-building";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { needsJudge } from "@/lib/core/scoring/rules";
import { type Dataset, type DatasetRight, holdsDatasetRight } from "@/lib/features/datasets";
import { type BrokenTask, type Catalogue, type CatalogueEntry, noSuchTask } from "./catalogue";
import { type Located, locateData } from "./data-location";
import { expandEntry, type Leaf } from "./groups";
import type { TaskSummary } from "./schemas";
import { ownsTask } from "./store-task";

export type LocatedLeaf = Leaf & Located;

export function locateAll(leaves: Leaf[]): Promise<LocatedLeaf[]> {
  return Promise.all(
    leaves.map(async (leaf) => ({ ...leaf, ...(await locateData(leaf.entry, leaf.definition)) })),
  );
}

export function closeHoldIn(leaves: Located[]): Dataset[] {
  const held = leaves.flatMap(({ stored }) => (stored?.dataset.closeHold ? stored.dataset : []));
  return [...new Map(held.map((dataset) => [dataset.id, dataset])).values()];
}

export async function holdsRightToAll(
  actor: Actor,
  leaves: Located[],
  right: DatasetRight,
): Promise<boolean> {
  return (await Promise.all(closeHoldIn(leaves).map((held) => holdsDatasetRight(actor, held, right)))).every(
    Boolean,
  );
}

async function isGenerated(leaves: Located[]): Promise<boolean> {
  const ids = leaves.flatMap(({ stored }) => stored?.dataset.id ?? []);
  return ids.length > 0 && (await db().$count(taskSources, inArray(taskSources.datasetId, ids))) > 0;
}

function rowsOf({ stored, definition }: LocatedLeaf): number {
  return stored?.version.splits.find(({ name }) => name === definition.scoredSplit)?.rows ?? Number.NaN;
}

export async function summarize(
  actor: Actor,
  entry: CatalogueEntry,
  leaves: LocatedLeaf[],
): Promise<TaskSummary> {
  const { file } = entry;
  const task = file.kind === "task" ? file.definition : undefined;
  const { title, summary } = file.kind === "task" ? file.definition : file.group;
  const [lacking] = (["missing", "hub"] as const).flatMap((data) =>
    leaves.flatMap(({ location, definition }) =>
      location.kind === data ? { data, name: location.storedName, split: definition.scoredSplit } : [],
    ),
  );
  return {
    ...{ name: entry.name, kind: file.kind, title, summary, shipped: entry.origin === "shipped" },
    shots: task ? (task.shots ?? 0) : null,
    data: lacking?.data ?? "ready",
    wanted: lacking ? { name: lacking.name, split: lacking.split } : null,
    datasetId: (task && leaves[0]?.stored?.dataset.id) ?? null,
    rows: leaves.reduce((sum, leaf) => sum + rowsOf(leaf), 0) || null,
    closeHold: closeHoldIn(leaves).length > 0,
    generated: await isGenerated(leaves),
    mayRun: await holdsRightToAll(actor, leaves, "scores"),
    needsJudge: leaves.some(({ definition }) => needsJudge(definition.scoring)),
    tags: task?.tags ?? [],
    members: task ? [] : leaves.map(({ definition }) => definition.name),
    mayChange: entry.origin === "stored" && ownsTask(actor, entry.row),
    problem: null,
  };
}

export function summarizeBroken(actor: Actor, { row, refusal }: BrokenTask): TaskSummary {
  return {
    ...{ name: row.name, kind: "task", title: null, summary: null, shipped: false, shots: null },
    ...{ data: "missing", wanted: null, datasetId: null, rows: null, closeHold: false, mayRun: false },
    ...{
      needsJudge: false,
      generated: false,
      tags: [],
      members: [],
      mayChange: ownsTask(actor, row),
      problem: refusal.message,
    },
  };
}

/** A group whose members have gone is described with its problem, and has no leaves. */
export async function describeEntry(actor: Actor, entry: CatalogueEntry, catalogue: Catalogue) {
  try {
    const leaves = await locateAll((await expandEntry(entry, { catalogue })).leaves);
    return { leaves, summary: await summarize(actor, entry, leaves) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const unusable = { data: "missing", mayRun: false, problem: error.message } as const;
    return { leaves: [], summary: { ...(await summarize(actor, entry, [])), ...unusable } };
  }
}

export async function describeName(actor: Actor, catalogue: Catalogue, name: string) {
  const entry = catalogue.entries.find((candidate) => candidate.name === name);
  if (entry) return { ...(await describeEntry(actor, entry, catalogue)), source: entry.file.source };
  const broken = catalogue.broken.find(({ row }) => row.name === name);
  if (!broken) throw noSuchTask(name);
  return { leaves: [], summary: summarizeBroken(actor, broken), source: broken.row.source };
}
