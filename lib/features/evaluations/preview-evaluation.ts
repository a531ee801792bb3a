import { z } from "zod";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { chooseMethod } from "@/lib/core/scoring/choose-method";
import { promptsFor } from "@/lib/core/scoring/prompts";
import { holdsDatasetRight, revealQuestions } from "@/lib/features/datasets";
import { findModels, type Model } from "@/lib/features/models";
import { type FrozenTask, type Retriever, resolveTasks, sampleTask } from "@/lib/features/tasks";
import { operation } from "@/lib/platform/operation";
import { renderingFor } from "./rendering";
import { retrieverFor } from "./retrieval";
import { type EvaluationSettings, evaluationSettings, type TaskPreview, taskPreview } from "./schemas";

const TASKS_PREVIEWED = 12;

const NO_DATA = {
  hub: "Its data is downloaded from the Hugging Face Hub when the evaluation starts.",
  missing: "It has no data yet. Supply it on the task's page.",
};

async function fillPreview(
  preview: TaskPreview,
  {
    actor,
    task,
    models,
    settings,
    retriever,
  }: { actor: Actor; task: FrozenTask; models: Model[]; settings: EvaluationSettings; retriever?: Retriever },
): Promise<void> {
  const { scoring: rules, layout } = task.definition;
  const rendering = renderingFor(task.definition, settings);
  preview.shots = rendering.shots;
  const sample = await sampleTask(task, { ...rendering, rotate: false });
  if (!sample) {
    if (task.location.kind === "hub") preview.note = NO_DATA.hub;
    else preview.problem = NO_DATA.missing;
    return;
  }
  const probed = models.flatMap(({ name, profile }) => (profile ? { name, profile } : []));
  const { method, chat } = settings;
  const choice = chooseMethod({ rules, shape: sample.shape, models: probed, method, chat });
  if (probed.length > 0 && probed.length === models.length) preview.choice = choice;

  const [first] = sample.questions;
  if (!first) return;
  if (!(await holdsDatasetRight(actor, sample.dataset, "questions"))) {
    preview.note = "Its questions are close-hold, and you may see only its scores.";
    return;
  }
  await revealQuestions(actor, sample.dataset, "view", { through: "preview", task: preview.task });
  const question = { ...first.question, retrieved: await retriever?.find(first.question.text) };
  const { prompt, continuations } = promptsFor({ rules, layout, ...choice }, first.prefix, question);
  const scored = continuations?.map(({ continuation }) => continuation) ?? null;
  preview.first = { prompt, continuations: scored, targets: first.question.targets };
}

export const previewEvaluation = operation("evaluations:run")
  .route({
    method: "POST",
    path: "/evaluations/preview",
    summary: "See the method and first prompt of each task",
  })
  .input(
    evaluationSettings.extend({ models: z.array(z.string()).max(100), tasks: z.array(z.string()).max(500) }),
  )
  .output(z.array(taskPreview))
  .handler(async ({ input, context: { actor } }) => {
    const models = await findModels(actor, input.models);
    const { tasks } = await resolveTasks(actor, input.tasks, { allowMissingData: true });
    const retriever = input.corpus ? await retrieverFor(actor, input) : undefined;
    const previews: TaskPreview[] = [];
    for (const task of tasks.slice(0, TASKS_PREVIEWED)) {
      const empty = { shots: 0, choice: null, first: null, note: null, problem: null };
      const preview: TaskPreview = { task: task.definition.name, ...empty };
      await fillPreview(preview, { actor, task, models, settings: input, retriever }).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        preview.problem = error.message;
      });
      previews.push(preview);
    }
    return previews;
  });
