import { isDeepStrictEqual } from "node:util";
import { and, eq, or } from "drizzle-orm";
import type { Database } from "@/db/client";
import { datasetVersions } from "@/db/schema/datasets";
import { runs } from "@/db/schema/evaluations";
import { type Actor, nameOf, OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { DatasetVersion } from "@/lib/features/datasets";
import { type FrozenTask, loadData, resolveTasks } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { EVALUATE, type EvaluationInput } from "./plan-input";
import { type FoundRun, findRuns } from "./runs";

/** Runs that stand in one column of a board, and the task as it is now. */
export interface Rescoring {
  task: FrozenTask;
  sources: FoundRun[];
}

/** The task of this name, if it still exists and reads this version. */
async function taskOn(actor: Actor, name: string, version: DatasetVersion): Promise<FrozenTask | undefined> {
  try {
    const task = (await resolveTasks(actor, [name])).tasks.find(({ definition }) => definition.name === name);
    if (!task || task.location.kind === "hub") return undefined;
    return (await loadData(task.definition, task.location)).version.id === version.id ? task : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** What a repair of this version would outdate: each model's latest complete run in each column of each task. */
export async function findRescorings(actor: Actor, version: DatasetVersion): Promise<Rescoring[]> {
  const root = version.repairOf ?? version.id;
  const lineage = or(eq(datasetVersions.id, root), eq(datasetVersions.repairOf, root));
  const completed = await findRuns(OPERATOR, and(lineage, eq(runs.status, "completed")));
  completed.sort((a, b) => Number(b.run.finishedAt) - Number(a.run.finishedAt));
  const tasks = new Map<string, FrozenTask | undefined>();
  const columns = new Map<string, Rescoring>();
  for (const found of completed) {
    const { run, promptSet } = found;
    // A repaired question may find other passages, so such a run is made again rather than rescored.
    if (promptSet.retrieval) continue;
    const { name } = found.task.definition;
    if (!tasks.has(name)) tasks.set(name, await taskOn(actor, name, version));
    const task = tasks.get(name);
    if (!task || !isDeepStrictEqual(JSON.parse(JSON.stringify(task.definition)), found.task.definition))
      continue;
    const key = [
      name,
      promptSet.shots,
      promptSet.rotated,
      run.method,
      run.chat,
      run.judgeId,
      run.sampleSize,
    ].join();
    const column = columns.get(key) ?? { task, sources: [] };
    columns.set(key, column);
    if (!column.sources.some((source) => source.run.modelId === run.modelId)) column.sources.push(found);
  }
  return [...columns.values()];
}

/** Starts an evaluation of the repaired version that begins with the source runs' replies. Gives its id. */
export async function startRescoring(
  tx: Database,
  starter: { actor: Actor; attendsJobs?: boolean },
  { task, sources }: Rescoring,
  repaired: DatasetVersion,
): Promise<string> {
  const { run, promptSet } = sources[0] as FoundRun;
  const { method, chat, judgeId, sampleSize } = run;
  const input: EvaluationInput = {
    settings: {
      method,
      chat,
      shots: promptSet.shots,
      rotate: promptSet.rotated,
      limit: sampleSize ?? undefined,
    },
    models: sources.map(({ model: { id, name } }) => ({ id, name })),
    judgeId,
    tasks: [{ ...task, location: { kind: "stored", versionId: repaired.id } }],
    groups: [],
    clearedUrls: [],
    startedBy: nameOf(starter.actor),
    rescores: sources.map((source) => source.run.id),
  };
  const { id } = await startJob(tx, starter, EVALUATE, input);
  const details = { task: task.definition.name, runs: input.rescores };
  await recordAudit(tx, starter.actor, { action: "evaluation.rescore", object: { id }, details });
  return id;
}
