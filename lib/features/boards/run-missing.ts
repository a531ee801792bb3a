import { isDeepStrictEqual } from "node:util";
import { call } from "@orpc/server";
import { z } from "zod";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { isLive } from "@/lib/core/jobs/progress";
import { operations as evaluations } from "@/lib/features/evaluations";
import type { EvaluationRequest } from "@/lib/features/evaluations/schemas";
import { resolveTasks } from "@/lib/features/tasks";
import { operation } from "@/lib/platform/operation";
import { toOperationError } from "@/lib/platform/operation-errors";
import { readPromptSets } from "./read-runs";
import { boardView } from "./schemas";
import type { ShownTask } from "./shown-tasks";
import { readEntries } from "./standings";
import { openScope } from "./view-board";

/** A new run takes the task as it is today, which must be what the column holds. */
export async function requireCurrent(actor: Actor, { task, shown, columns }: ShownTask): Promise<void> {
  const { promptSetId, version } = shown.newest;
  const [today] = (await resolveTasks(actor, [task.name])).tasks;
  const held = (await readPromptSets([promptSetId])).get(promptSetId);
  const newest = columns.every(({ facts }) => facts.version <= version);
  const sameData = today?.location.kind !== "stored" || today.location.versionId === held?.dataId;
  if (
    newest &&
    sameData &&
    isDeepStrictEqual(JSON.parse(JSON.stringify(today?.definition)), held?.definition)
  )
    return;
  throw new Refusal(
    "conflict",
    `It has changed since version ${version}. Evaluate all the models on it again.`,
  );
}

export function settingsOf({ shown: { facts, newest } }: ShownTask) {
  const { shots, method, chat, rotated, retrieval, sampled, questions } = facts;
  return {
    shots,
    method,
    chat,
    rotate: rotated,
    corpus: retrieval?.corpus,
    passages: retrieval?.passages,
    limit: sampled ? questions : undefined,
    judge: newest.judgeId ?? undefined,
  };
}

export const runMissing = operation("boards:manage")
  .route({
    method: "POST",
    path: "/leaderboard/missing-runs",
    summary: "Start the runs that a board's columns lack",
  })
  .input(boardView.extend({ board: z.uuid().optional() }))
  .output(z.object({ evaluations: z.array(z.uuid()), problems: z.array(z.string()) }))
  .handler(async ({ input, context }) => {
    const { actor } = context;
    const { shownTasks, entrants } = await readEntries(await openScope(actor, input.board), input);
    const recent = await call(evaluations.list, { limit: 100 }, { context });
    const going = recent.evaluations.filter(({ status }) => isLive(status));
    const problems: string[] = [];
    const noting = (name: string) => (error: unknown) =>
      void problems.push(`${name}: ${toOperationError(error, "boards.runMissing").message}`);

    const requests = new Map<string, { name: string; request: EvaluationRequest }>();
    for (const shownTask of shownTasks) {
      const task = shownTask.task.name;
      const lacking = entrants.filter(({ id }) => !shownTask.shown.completed.has(id));
      if (lacking.length === 0) continue;
      if (!(await requireCurrent(actor, shownTask).then(() => true, noting(task)))) continue;
      for (const { id, name, archivedAt } of lacking) {
        if (archivedAt) {
          problems.push(`${name} has been removed, so it cannot be run on ${task}.`);
          continue;
        }
        if (going.some(({ models, tasks }) => models.includes(name) && tasks.includes(task))) {
          problems.push(`${name} is already being evaluated on ${task}.`);
          continue;
        }
        const settings = { ...settingsOf(shownTask), models: [id] };
        const key = JSON.stringify(settings);
        requests.set(key, {
          name,
          request: { ...settings, tasks: [...(requests.get(key)?.request.tasks ?? []), task] },
        });
      }
    }
    const started: string[] = [];
    for (const { name, request } of requests.values())
      await call(evaluations.start, request, { context }).then(({ id }) => started.push(id), noting(name));
    return { evaluations: started, problems };
  });
