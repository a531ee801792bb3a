import type { Actor } from "@/lib/core/access/actor";
import { withoutAddresses } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { lackingRuns } from "@/lib/features/boards";
import { freezeEvaluation } from "@/lib/features/evaluations";
import type { EvaluationRequest } from "@/lib/features/evaluations/schemas";
import { findAnyModels } from "@/lib/features/models";

/** Every trainer reads these, so they name no server, and no task whose scores are withheld. */
function problemOf(task: string, { details, message }: Refusal): string {
  if (details.right)
    return "A close-hold task was left out: its owner has not granted the right to its scores.";
  if (details.uncleared)
    return "A close-hold task was left out: the cluster or server is not cleared for it.";
  return `${task}: ${withoutAddresses(message)}`;
}

/** The evaluations that fill a model's row on a board. A task that is refused does not stop the others. */
export async function planBoardRuns(actor: Actor, boardId: string, modelId: string) {
  const { lacking, problems } = await lackingRuns(actor, boardId, modelId);
  // The parent and the board's judge need not be the trainer's own models.
  const freeze = (request: EvaluationRequest) => freezeEvaluation(actor, request, findAnyModels);
  const requests = new Map<string, EvaluationRequest>();
  for (const { task, settings } of lacking) {
    const request = { ...settings, models: [modelId], tasks: [task] };
    try {
      await freeze(request);
      const key = JSON.stringify(settings);
      requests.set(key, { ...request, tasks: [...(requests.get(key)?.tasks ?? []), task] });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push(problemOf(task, error));
    }
  }
  return { evaluations: await Promise.all([...requests.values()].map(freeze)), problems };
}
