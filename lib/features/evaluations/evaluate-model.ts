import { Refusal } from "@/lib/core/errors";
import { type Model, openReplicas, readModel, turnNames } from "@/lib/features/models";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { withServerTurn } from "@/lib/platform/outbound/server-turn";
import { advanceRun, type Turn } from "./advance-run";
import { inputOf } from "./plan-input";
import { type FoundRun, unfinishedRuns } from "./runs";
import { whileCleared } from "./while-cleared";

/** Long enough that emptying the lanes between turns costs a few percent at most. */
const TURN_MS = 30_000;

async function takeTurn(pending: FoundRun[], model: Model, judge: Model | undefined, context: StepContext) {
  const alsoCleared = inputOf(context.job).clearedUrls;
  // A worker that lacks a built-in model fetches it now, which must not replace the count of questions.
  const opening = { signal: context.signal, report: () => {}, alsoCleared };
  const opened = await openReplicas(model, opening);
  let judging: typeof opened | undefined;
  try {
    judging = judge && (await openReplicas(judge, opening));
    const [judgeReplica] = judging?.replicas ?? [];
    const turn: Turn = {
      ...context,
      replicas: opened.replicas,
      judge: judgeReplica && judge?.profile ? { ...judgeReplica, profile: judge.profile } : undefined,
      endsAt: performance.now() + TURN_MS,
    };
    if (turn.replicas.length === 0)
      throw new Refusal("invalid", `The model ${model.name} has no server any more.`);
    for (const found of pending) {
      if (performance.now() > turn.endsAt) return "more";
      const receivers = judge && found.run.judgeId ? [model, judge] : [model];
      const sending = { datasetId: found.dataset.id, receivers, alsoCleared, signal: turn.signal };
      const outcome = await whileCleared(sending, (signal) => advanceRun(found, { ...turn, signal }));
      if (outcome !== "finished") return outcome;
    }
    return "finished";
  } finally {
    opened.release();
    judging?.release();
  }
}

/** One turn on a model's servers, spent on its unfinished runs in order. */
export async function evaluateModel(modelId: string, context: StepContext): Promise<StepOutcome> {
  // A run that was rescored in full needs no server.
  if ((await unfinishedRuns(context.job.id, modelId)).length === 0) return "finished";
  const { judgeId } = inputOf(context.job);
  const model = await readModel(modelId);
  const judge = judgeId ? await readModel(judgeId) : undefined;
  const servers = await turnNames(judge ? [model, judge] : [model]);
  const work = async () => takeTurn(await unfinishedRuns(context.job.id, modelId), model, judge, context);
  return withServerTurn(servers, work, context.signal);
}
