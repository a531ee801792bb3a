import { z } from "zod";
import { type Database, db } from "@/db/client";
import { type Actor, nameOf, requirePermission } from "@/lib/core/access/actor";
import { invalidField } from "@/lib/core/errors";
import { needsJudge } from "@/lib/core/scoring/rules";
import { findModels, requireClearance } from "@/lib/features/models";
import { resolveTasks } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { EVALUATE, type EvaluationInput } from "./plan-input";
import { renderingFor } from "./rendering";
import { retrieverFor } from "./retrieval";
import { type EvaluationRequest, evaluationRequest, evaluationSettings } from "./schemas";

/** Resolves every name and checks every right. `find` decides which models may take part. */
export async function freezeEvaluation(
  actor: Actor,
  input: EvaluationRequest,
  find = (names: string[]) => findModels(actor, names),
): Promise<EvaluationInput> {
  const { clearedUrls = [] } = input;
  if (clearedUrls.length > 0) requirePermission(actor, "host:operate");
  const settings = evaluationSettings.parse(input);
  settings.corpus = (await retrieverFor(actor, settings))?.corpus;
  const models = [...new Map((await find(input.models)).map((model) => [model.id, model])).values()];
  const { tasks, groups } = await resolveTasks(actor, input.tasks, { standIn: input.data });
  for (const task of tasks) renderingFor(task.definition, settings);

  const judged = tasks.filter((task) => needsJudge(task.definition.scoring));
  const [judge] = judged[0] && input.judge ? await find([input.judge]) : [];
  if (judged[0] && !judge) {
    const message = `The task "${judged[0].definition.name}" is graded by a judge. Choose a judge model (--judge).`;
    throw invalidField("judge", message);
  }
  if (tasks.some((task) => task.closeHold)) {
    const judgeSeesIt = judge && judged.some((task) => task.closeHold);
    await requireClearance(judgeSeesIt ? [...models, judge] : models, clearedUrls);
  }

  return {
    settings,
    models: models.map(({ id, name }) => ({ id, name })),
    judgeId: judge?.id ?? null,
    tasks,
    groups,
    clearedUrls,
    startedBy: nameOf(actor),
  };
}

export async function queueEvaluation(
  tx: Database,
  starter: { actor: Actor; attendsJobs?: boolean },
  frozen: EvaluationInput,
): Promise<{ id: string }> {
  const { id } = await startJob(tx, starter, EVALUATE, frozen);
  const details = {
    models: frozen.models.map(({ name }) => name),
    tasks: frozen.tasks.map((task) => task.definition.name),
    clearedUrls: frozen.clearedUrls,
  };
  await recordAudit(tx, starter.actor, { action: "evaluation.start", object: { id }, details });
  return { id };
}

export const startEvaluation = operation("evaluations:run")
  .route({ method: "POST", path: "/evaluations", summary: "Start an evaluation", successStatus: 201 })
  .input(evaluationRequest.strict())
  .output(z.object({ id: z.uuid() }))
  .handler(async ({ input, context }) => {
    const frozen = await freezeEvaluation(context.actor, input);
    return db().transaction((tx) => queueEvaluation(tx, context, frozen));
  });
