import { eq, inArray } from "drizzle-orm";
import { db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { figure } from "@/lib/core/text/numbers";
import { openReplicas, readModel, requireClearance } from "@/lib/features/models";
import { type FrozenTask, prepareTask } from "@/lib/features/tasks";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { drawSample } from "./draw-sample";
import { finishRun } from "./finish-run";
import { batchesFor } from "./plan-evaluation";
import { inputOf } from "./plan-input";
import { renderingFor } from "./rendering";
import { reuseReplies } from "./reuse-replies";
import { type FoundRun, findRuns } from "./runs";

/** Why the rest of a run cannot be asked, if it cannot. One such model must not hold up the others. */
async function obstacleTo({ run, dataset }: FoundRun, context: StepContext): Promise<string | undefined> {
  try {
    const models = await Promise.all(
      [run.modelId, ...(run.judgeId ? [run.judgeId] : [])].map((id) => readModel(id)),
    );
    const removed = models.find(({ archivedAt }) => archivedAt);
    if (removed) return `The model ${removed.name} is archived. Have it restored, and resume.`;
    for (const model of models)
      if (model.hosting !== "built-in") (await openReplicas(model, context)).release();
    if (dataset.closeHold) await requireClearance(models, []);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.message;
  }
}

async function settle(found: FoundRun, context: StepContext): Promise<void> {
  const { id, done, total } = found.run;
  const methodReason = `Rescored after a repair: ${figure(done)} of ${figure(total)} replies were reused.`;
  const obstacle = done < total && (await obstacleTo(found, context));
  const stopped = obstacle && {
    status: "stopped" as const,
    problem: `${figure(total - done)} must be asked again. ${obstacle}`,
  };
  await db()
    .update(runs)
    .set({ methodReason, ...stopped })
    .where(eq(runs.id, id));
  if (done === total) await finishRun(found);
}

/** Makes a run for each source run, and fills it with the replies that still hold. Its batches ask the rest. */
export async function planRescoring(context: StepContext) {
  const evaluationId = context.job.id;
  const { settings, models, tasks, rescores = [] } = inputOf(context.job);
  const task = tasks[0] as FrozenTask;
  const { promptSet } = await prepareTask(task, renderingFor(task.definition, settings), context);
  const sample = await drawSample(promptSet, settings.limit);
  const sources = await findRuns(OPERATOR, inArray(runs.id, rescores));
  const planned = sources.map(({ run }) => {
    // With the source's identities, only a server with the same weights is asked. Its speed still holds too.
    const { modelId, judgeId, method, chat, methodReason, profile, identities, askingSeconds, timedAnswers } =
      run;
    const kept = {
      modelId,
      judgeId,
      method,
      chat,
      methodReason,
      profile,
      identities,
      askingSeconds,
      timedAnswers,
    };
    return { ...kept, ...sample, evaluationId, promptSetId: promptSet.id };
  });
  await db().insert(runs).values(planned).onConflictDoNothing();

  const readPairs = async () =>
    (await findRuns(OPERATOR, eq(runs.evaluationId, evaluationId))).map((found) => ({
      found,
      source: sources.find(({ run }) => run.modelId === found.run.modelId) as FoundRun,
    }));
  const pairs = await readPairs();
  for (const setId of new Set(sources.map(({ run }) => run.promptSetId))) {
    const ofSet = pairs.filter(({ source }) => source.run.promptSetId === setId);
    const total = ofSet.length * sample.total;
    await reuseReplies(ofSet, sample.samplePositions, (share) => {
      context.signal.throwIfAborted();
      context.report({
        stage: "Rescoring stored replies",
        unit: "questions",
        done: Math.floor(share * total),
        total,
      });
    });
  }
  let done = 0;
  for (const { found } of await readPairs()) {
    await settle(found, context);
    done += found.run.done;
  }
  const stage = { stage: "Asking what changed", unit: "questions", done, total: sample.total * pairs.length };
  return { batches: await batchesFor(models), stage };
}
