import { db } from "@/db/client";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { renderChoices, renderPrompt } from "@/lib/core/harness/prompt";
import { type BuiltQuestion, shotsFor } from "@/lib/core/harness/question-builder";
import { Settings } from "@/lib/core/harness/settings";
import { type DatasetVersion, revealQuestions } from "@/lib/features/datasets";
import { operation } from "@/lib/platform/operation";
import { buildQuestions } from "./build-questions";
import { readCatalogue } from "./catalogue";
import { readDraft } from "./draft";
import { loadData } from "./load-data";
import {
  byTaskName,
  type PreviewSettings,
  previewSettings,
  type QuestionPreview,
  questionPreview,
  taskSource,
} from "./schemas";
import { createGuard } from "./slices";
import { describeName, type LocatedLeaf, summarize } from "./summarize";

const PATIENCE_MS = 5000;

/** Examples are drawn in order, so every earlier row is rendered too. */
async function findQuestion(definition: TaskDefinition, version: DatasetVersion, settings: PreviewSettings) {
  const rendering = { shots: shotsFor(definition, settings.shots), rotate: false };
  const until = performance.now() + PATIENCE_MS;
  let found: BuiltQuestion | undefined;
  let index = -1;
  for await (const slice of buildQuestions(db(), definition, version, rendering, createGuard())) {
    for (const built of slice) {
      if (found && index === settings.index) return { ...found, index, last: false };
      found = built;
      index++;
    }
    if (performance.now() < until) continue;
    if (found && index === settings.index) return { ...found, index, last: false };
    throw new Refusal(
      "too_large",
      "That question is too far on to preview. Try an earlier one, or simpler templates.",
    );
  }
  if (found) return { ...found, index, last: true };
  throw new Refusal("invalid", "The task has no questions. Check its row filter.", {
    details: { setting: "row_filter" },
  });
}

async function previewLeaf(
  actor: Actor,
  leaf: LocatedLeaf | undefined,
  settings: PreviewSettings,
): Promise<QuestionPreview["question"]> {
  if (!leaf || leaf.location.kind === "hub" || leaf.location.kind === "missing") return null;
  const { definition, location } = leaf;
  const { dataset, version } = await loadData(definition, location);
  await revealQuestions(actor, dataset, "view", {
    through: "preview",
    task: definition.name,
    question: settings.index,
  });
  const { prefix, question, index, last } = await findQuestion(definition, version, settings);
  const mode = { chat: settings.chat };
  const scored = renderChoices(definition.layout, prefix, question, mode);
  const shared = question.sharedContinuation === undefined ? undefined : scored[question.keys[0] ?? 0];
  const choices = question.choices?.map((choice, place) => ({
    text: shared ? choice : (scored[place]?.continuation ?? choice),
    right: question.keys.includes(place),
  }));
  return {
    ...{ index, last, position: question.position, targets: question.targets },
    prompt: shared?.context ?? renderPrompt(definition.layout, prefix, question, mode),
    choices: choices ?? null,
    sharedContinuation: shared?.continuation ?? null,
  };
}

export const previewTask = operation("tasks:view")
  .route({
    method: "GET",
    path: "/tasks/{name}/preview",
    summary: "See one of a task's prompts, with its key",
  })
  .input(previewSettings.extend(byTaskName.shape))
  .output(questionPreview)
  .handler(async ({ input, context: { actor } }) => {
    const { summary: task, leaves } = await describeName(actor, await readCatalogue(), input.name);
    return { task, question: task.kind === "task" ? await previewLeaf(actor, leaves[0], input) : null };
  });

/** A problem that only the rows reveal names its setting, which the editor shows at that setting's line. */
function atItsLine(error: unknown, source: string): unknown {
  if (!(error instanceof Refusal) || typeof error.details.setting !== "string") return error;
  const path = error.details.setting.split(" ")[0]?.split(".") ?? [];
  const { line } = Settings.read(source, "").refusal(path, "").details;
  return new Refusal(error.code, error.message, { cause: error, details: { ...error.details, line } });
}

export const previewDraft = operation("tasks:manage")
  .route({
    method: "POST",
    path: "/tasks/preview",
    summary: "Check a task's YAML, and see one of its prompts",
  })
  .input(previewSettings.extend({ source: taskSource, basedOn: byTaskName.shape.name.optional() }))
  .output(questionPreview)
  .handler(async ({ input, context: { actor } }) => {
    const { entry, leaves } = await readDraft(actor, input.source, input.basedOn);
    const leaf = entry.file.kind === "task" ? leaves[0] : undefined;
    const question = await previewLeaf(actor, leaf, input).catch((error) => {
      throw atItsLine(error, input.source);
    });
    return { task: await summarize(actor, entry, leaves), question };
  });
