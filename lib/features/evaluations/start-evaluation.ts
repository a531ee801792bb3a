import { z } from "zod";
import { db } from "@/db/client";
import { nameOf, requirePermission } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { needsJudge } from "@/lib/core/scoring/rules";
import { findModels, requireClearance } from "@/lib/features/models";
import { resolveTasks } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { EVALUATE, type EvaluationInput } from "./plan-input";
import { renderingFor } from "./rendering";
import { retrieverFor } from "./retrieval";
import { evaluationRequest, evaluationSettings } from "./schemas";

export const startEvaluation = operation("evaluations:run")
  .route({ method: "POST", path: "/evaluations", summary: "Start an evaluation", successStatus: 201 })
  .input(evaluationRequest.strict())
  .output(z.object({ id: z.uuid() }))
  .handler(async ({ input, context }) => {
    const { actor } = context;
    const { clearedUrls = [] } = input;
    if (clearedUrls.length > 0) requirePermission(actor, "host:operate");
    const settings = evaluationSettings.parse(input);
    settings.corpus = (await retrieverFor(actor, settings))?.corpus;
    const models = [
      ...new Map((await findModels(actor, input.models)).map((model) => [model.id, model])).values(),
    ];
    const { tasks, groups } = await resolveTasks(actor, input.tasks, { standIn: input.data });
    for (const task of tasks) renderingFor(task.definition, settings);

    const judged = tasks.filter((task) => needsJudge(task.definition.scoring));
    const [judge] = judged[0] && input.judge ? await findModels(actor, [input.judge]) : [];
    if (judged[0] && !judge) {
      const message = `The task "${judged[0].definition.name}" is graded by a judge. Choose a judge model (--judge).`;
      throw new Refusal("invalid", message, { details: { field: "judge" } });
    }
    if (tasks.some((task) => task.closeHold)) {
      const judgeSeesIt = judge && judged.some((task) => task.closeHold);
      await requireClearance(judgeSeesIt ? [...models, judge] : models, clearedUrls);
    }

    const frozen: EvaluationInput = {
      settings,
      models: models.map(({ id, name }) => ({ id, name })),
      judgeId: judge?.id ?? null,
      tasks,
      groups,
      clearedUrls,
      startedBy: nameOf(actor),
    };
    return db().transaction(async (tx) => {
      const { id } = await startJob(tx, context, EVALUATE, frozen);
      const names = {
        models: models.map(({ name }) => name),
        tasks: tasks.map((task) => task.definition.name),
      };
      await recordAudit(tx, actor, {
        action: "evaluation.start",
        object: { id },
        details: { ...names, clearedUrls },
      });
      return { id };
    });
  });
