import { Refusal } from "@/lib/core/errors";
import { type Model, type ModelTurn, openReplicas, readModel, withModelTurn } from "@/lib/features/models";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { advanceRun, type Turn } from "./advance-run";
import { inputOf } from "./plan-input";
import { unfinishedRuns } from "./runs";
import { type Assigned, runsOfPart } from "./share-runs";
import { whileCleared } from "./while-cleared";

async function assignedRuns(modelId: string, { job, part }: StepContext): Promise<Assigned[]> {
  const pending = await unfinishedRuns(job.id, modelId);
  return part ? runsOfPart(pending, part) : pending;
}

async function takeTurn(model: Model, judge: Model | undefined, servers: ModelTurn, context: StepContext) {
  const alsoCleared = inputOf(context.job).clearedUrls;
  // A worker that lacks a built-in model fetches it now, which must not replace the count of questions.
  const opening = { signal: context.signal, report: () => {}, alsoCleared };
  const opened = await openReplicas(model, opening);
  let judging: typeof opened | undefined;
  try {
    judging = judge && (await openReplicas(judge, opening));
    const [judgeReplica] = servers.own(judging?.replicas ?? []);
    const replicas = servers.own(opened.replicas);
    // A part that was dealt no usable server leaves its questions to the whole.
    if (context.part && (replicas.length === 0 || (judge && !judgeReplica))) return "finished";
    if (replicas.length === 0)
      throw new Refusal("invalid", `The model ${model.name} has no server any more.`);
    const turn: Turn = {
      ...context,
      replicas,
      share: replicas.length / opened.replicas.length,
      judge: judgeReplica && judge?.profile ? { ...judgeReplica, profile: judge.profile } : undefined,
      isOver: servers.isOver,
    };
    for (const [place, found] of (await assignedRuns(model.id, context)).entries()) {
      if (place > 0 && turn.isOver()) return "more";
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
  const pending = await assignedRuns(modelId, context);
  // A run that was rescored in full needs no server.
  if (pending.length === 0) return "finished";
  const { judgeId } = inputOf(context.job);
  const model = await readModel(modelId);
  const judge = judgeId ? await readModel(judgeId) : undefined;
  const remaining = pending.reduce((sum, { run }) => sum + run.total - run.done, 0);
  const models = judge ? [model, judge] : [model];
  return withModelTurn({ models, remaining }, context, (servers) => takeTurn(model, judge, servers, context));
}
