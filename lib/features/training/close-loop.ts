import { db } from "@/db/client";
import { userIdOf } from "@/lib/core/access/actor";
import { withoutAddresses } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { isPath } from "@/lib/core/slurm/settings";
import type { Loop } from "@/lib/core/training/job-state";
import { enterModel, lackingRuns } from "@/lib/features/boards";
import { addUnservedModel, readModel, refreshProfile } from "@/lib/features/models";
import { findServing, startServing } from "@/lib/features/serving";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { servingGpus } from "./describe-job";
import { awaitEvaluations, isResting, startEvaluations } from "./evaluate-turn";
import { change, type FoundJob } from "./find-job";
import { claimModel, starterOf } from "./register-model";
import { changeLoop, endTurn, interruptTurn, SOON, type Turn } from "./turn";

async function isReachable(modelId: string, { signal }: StepContext): Promise<boolean> {
  const model = await readModel(modelId);
  if (model.archivedAt || (model.hosting === "server" && (await isResting(modelId)))) return false;
  try {
    await refreshProfile(model, { signal });
    return true;
  } catch (error) {
    if (error instanceof Refusal && !signal.aborted) return false;
    throw error;
  }
}

/** Without SSH nothing can be served, but the model still gets its card and its lineage. */
async function registerUnserved(turn: Turn): Promise<StepOutcome> {
  const { training, cluster, actor, isParent, label } = turn;
  if (!isParent && !training.modelId) {
    const model = { name: training.name, reference: training.weights?.path ?? "", ownerId: userIdOf(actor) };
    await db().transaction(async (tx) =>
      claimModel(tx, training, (await addUnservedModel(tx, actor, model)).id),
    );
  }
  if (isParent && !training.parentId)
    return endTurn(turn, ["No registered model was named as the parent, so there is no report."]);
  return endTurn(turn, [
    `MilBench has no SSH to ${cluster.name}, so it cannot serve ${label}. Once an administrator has added a server on that model's page, evaluate it from here.`,
  ]);
}

async function serve(turn: Turn): Promise<StepOutcome> {
  const { training, cluster, actor, isParent } = turn;
  const { base, recipe, parentId } = training;
  if (cluster.access === "none") return registerUnserved(turn);
  // The same weights are the same model only under the same owner.
  const trainedHere = isParent && recipe.base.type === "trained" && parentId;
  const model = isParent
    ? ({ name: isPath(base) ? base.replace(/^.*\//, "") : base, kind: "base", weights: base } as const)
    : ({ name: training.name, kind: "fine-tuned", weights: training.weights?.path ?? "", parentId } as const);
  const wish = {
    ...model,
    clusterId: cluster.id,
    ownerId: trainedHere ? (await readModel(trainedHere)).ownerId : userIdOf(actor),
    minutes: cluster.settings.maxServingHours * 60,
    gpus: servingGpus(turn),
  };
  await db().transaction(async (tx) => {
    const { serving, started } = await startServing(tx, { actor }, wish);
    await changeLoop(training, { serving: { id: serving.id, hold: started ? "own" : "borrowed" } }, tx);
  });
  return SOON;
}

async function begin(turn: Turn): Promise<StepOutcome> {
  const { training, actor, isParent, context } = turn;
  const known = isParent ? training.parentId : training.modelId;
  const { boardId } = training;
  // Only its server tells which model a folder holds, and so whose lineage the new model inherits.
  if (!known) return serve(turn);
  if (!isParent) await db().transaction((tx) => claimModel(tx, training, known));
  if (!boardId) return endTurn(turn);
  await enterModel(db(), actor, boardId, known);
  const { lacking, problems } = await lackingRuns(actor, boardId, known);
  if (lacking.length === 0) return endTurn(turn, problems);
  return (await isReachable(known, context)) ? startEvaluations(turn, known) : serve(turn);
}

async function awaitServer(turn: Turn, { id, hold }: NonNullable<Loop["serving"]>): Promise<StepOutcome> {
  const { training, isParent, label, context } = turn;
  const { status, modelId, message } = (await findServing(id)) ?? {};
  if (status === "starting" || status === "stopping") {
    context.report({ stage: `Starting a server for ${label}. ${withoutAddresses(message ?? "")}`.trim() });
    return SOON;
  }
  if (status === "ready" && modelId) {
    await db().transaction(async (tx) => {
      if (modelId !== (isParent ? training.parentId : training.modelId))
        await changeLoop(training, { interrupted: [] }, tx);
      await (isParent ? change(training, { parentId: modelId }, tx) : claimModel(tx, training, modelId));
    });
    return startEvaluations(turn, modelId);
  }
  if (hold === "borrowed") return interruptTurn(training).then(() => SOON);
  const why = withoutAddresses(message ?? "Its server was stopped.");
  if (isParent) return endTurn(turn, [`The parent could not be served. ${why}`]);
  throw new Refusal("unavailable", `The model is trained, but could not be served. ${why}`);
}

/** Serves, registers and evaluates the parent or the new model, and releases its GPUs. */
export async function closeLoop(found: FoundJob, context: StepContext): Promise<StepOutcome> {
  const { phase, loop } = found.training;
  const isParent = phase === "parent";
  const label = isParent ? "the parent" : "the new model";
  const turn = { ...found, actor: await starterOf(found), isParent, label, context };
  if (loop.running) return awaitEvaluations(turn, loop.running);
  return loop.serving ? awaitServer(turn, loop.serving) : begin(turn);
}
