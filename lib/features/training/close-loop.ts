import { call } from "@orpc/server";
import { inArray } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { withoutAddresses } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { isLive } from "@/lib/core/jobs/progress";
import { billionsOf } from "@/lib/core/recipes/memory";
import { isPath } from "@/lib/core/slurm/settings";
import type { Loop } from "@/lib/core/training/job-state";
import { enterModel, lackingRuns } from "@/lib/features/boards";
import { operations as evaluationOperations, queueEvaluation } from "@/lib/features/evaluations";
import { readModel, refreshProfile } from "@/lib/features/models";
import { readServing, startServing, stopServing } from "@/lib/features/serving";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { planBoardRuns } from "./board-runs";
import { change, type FoundJob, type Training } from "./find-job";
import { claimModel, starterOf } from "./register-model";

/** One model's turn. They go one after the other, so a quota of one job or GPU is enough. */
interface Turn extends FoundJob {
  actor: Actor;
  isParent: boolean;
  label: string;
  context: StepContext;
}

const SOON = { againInSeconds: 1 };

export const changeLoop = (training: Training, changes: Partial<Loop>, tx?: Database) =>
  change(training, { loop: { ...training.loop, ...changes } }, tx);

const withProblems = ({ loop }: Training, more: string[]) => [...new Set([...loop.problems, ...more])];

async function endTurn({ training, isParent }: Turn, problems: string[] = []): Promise<StepOutcome> {
  const loop = { ...training.loop, serving: null, running: null, problems: withProblems(training, problems) };
  await change(training, { loop, phase: isParent ? "model" : "done" });
  return "more";
}

async function isReachable(modelId: string, { signal }: StepContext): Promise<boolean> {
  try {
    const model = await readModel(modelId);
    return !model.archivedAt && Boolean(await refreshProfile(model, { signal }));
  } catch (error) {
    if (error instanceof Refusal && !signal.aborted) return false;
    throw error;
  }
}

/** Enough for 16-bit weights and a quarter more. Attention heads split evenly only over a power of two. */
function servingGpus({ training: { recipe }, cluster }: FoundJob): number {
  const needed = ((billionsOf(recipe.base) ?? 0) * 2.5) / recipe.resources.gpuMemoryGb;
  return Math.min(2 ** Math.ceil(Math.log2(Math.max(needed, 1))), cluster.settings.gpusPerNode);
}

async function serve(turn: Turn): Promise<StepOutcome> {
  const { training, cluster, actor, isParent } = turn;
  const { base, recipe, parentId } = training;
  if (cluster.access === "none")
    return endTurn(turn, [
      `MilBench cannot reach ${cluster.name}, so ${turn.label} needs a server that an administrator registers.`,
    ]);
  const weights = isParent ? base : (training.weights?.path ?? "");
  // The same weights are the same model only under the same owner.
  const trainedHere = isParent && recipe.base.type === "trained" && parentId;
  const model = isParent
    ? ({ name: isPath(base) ? base.replace(/^.*\//, "") : base, kind: "base" } as const)
    : ({ name: training.name, kind: "fine-tuned", parentId } as const);
  const request = {
    ...model,
    weights,
    clusterId: cluster.id,
    ownerId: trainedHere ? (await readModel(trainedHere)).ownerId : userIdOf(actor),
    minutes: cluster.settings.maxServingHours * 60,
    gpus: servingGpus(turn),
  };
  await db().transaction(async (tx) => {
    const { serving, started } = await startServing(tx, { actor }, request);
    await changeLoop(training, { serving: { id: serving.id, borrowed: !started } }, tx);
  });
  return SOON;
}

async function begin(turn: Turn): Promise<StepOutcome> {
  const { training, actor, isParent, context } = turn;
  const known = isParent ? training.parentId : training.modelId;
  const { boardId } = training;
  if (!boardId) return isParent || known ? endTurn(turn) : serve(turn);
  if (!known) return serve(turn);
  await enterModel(db(), actor, boardId, known);
  const { lacking, problems } = await lackingRuns(actor, boardId, known);
  if (lacking.length === 0) return endTurn(turn, problems);
  return (await isReachable(known, context)) ? evaluate(turn, known) : serve(turn);
}

async function evaluate({ training, actor }: Turn, modelId: string): Promise<StepOutcome> {
  const { boardId, loop } = training;
  if (!boardId || loop.interrupted.length > 0) {
    for (const id of loop.interrupted)
      await call(evaluationOperations.resume, { id }, { context: { identify: async () => actor } });
    await changeLoop(training, { running: loop.interrupted, interrupted: [] });
    return "more";
  }
  await enterModel(db(), actor, boardId, modelId);
  const planned = await planBoardRuns(actor, boardId, modelId);
  await db().transaction(async (tx) => {
    const running: string[] = [];
    for (const frozen of planned.evaluations) running.push((await queueEvaluation(tx, { actor }, frozen)).id);
    const problems = withProblems(training, planned.problems);
    await changeLoop(training, { running, evaluations: [...loop.evaluations, ...running], problems }, tx);
  });
  return "more";
}

async function awaitServer(turn: Turn, servingId: string): Promise<StepOutcome> {
  const { training, isParent, label, context } = turn;
  const { status, modelId, message } = await readServing(servingId);
  if (status === "starting" || status === "stopping") {
    context.report({ stage: `Starting a server for ${label}. ${message ?? ""}`.trim() });
    return SOON;
  }
  if (status === "ready" && modelId) {
    await db().transaction((tx) =>
      isParent ? change(training, { parentId: modelId }, tx) : claimModel(tx, training, modelId),
    );
    return evaluate(turn, modelId);
  }
  const why = withoutAddresses(message ?? "Its server was stopped.");
  if (isParent) {
    await changeLoop(training, { interrupted: [] });
    return endTurn(turn, [`The parent could not be served. ${why}`]);
  }
  throw new Refusal("unavailable", `The model is trained, but could not be served. ${why}`);
}

async function awaitEvaluations(turn: Turn, ids: string[]): Promise<StepOutcome> {
  const { training, actor, label, context } = turn;
  const { serving } = training.loop;
  const evaluations = await db().select().from(jobs).where(inArray(jobs.id, ids));
  const status = serving && (await readServing(serving.id)).status;
  const going = evaluations.filter((job) => isLive(job.status));
  if (going.length > 0) {
    if (status && status !== "ready")
      throw new Refusal(
        "unavailable",
        `The server of ${label} stopped during its evaluation. Resume to go on from there.`,
      );
    const counted = evaluations.filter(({ unit }) => unit === "questions");
    const sum = (key: "done" | "total") => counted.reduce((total, job) => total + (job[key] ?? 0), 0);
    const why = withoutAddresses(going.find((job) => job.message)?.message ?? "");
    const stage = why ? `Evaluating ${label}: ${why}` : `Evaluating ${label}`;
    context.report({ stage, unit: "questions", done: sum("done"), total: sum("total") || null });
    return SOON;
  }
  if (serving && !serving.borrowed && status !== "ended" && status !== "failed") {
    if (status === "ready") await db().transaction((tx) => stopServing(tx, actor, serving.id));
    context.report({ stage: `Releasing the GPUs of ${label}` });
    return SOON;
  }
  const ended = evaluations.filter((job) => job.status !== "completed");
  return endTurn(
    turn,
    ended.map((job) =>
      `An evaluation of ${label} ${job.status === "failed" ? "failed" : "was cancelled"}. ${withoutAddresses(job.message ?? "")}`.trim(),
    ),
  );
}

/** Serves, registers and evaluates the parent or the new model, and releases its GPUs. */
export async function closeLoop(found: FoundJob, context: StepContext): Promise<StepOutcome> {
  const { phase, loop } = found.training;
  const isParent = phase === "parent";
  const label = isParent ? "the parent" : "the new model";
  const turn = { ...found, actor: await starterOf(found), isParent, label, context };
  if (loop.running) return awaitEvaluations(turn, loop.running);
  return loop.serving ? awaitServer(turn, loop.serving.id) : begin(turn);
}
