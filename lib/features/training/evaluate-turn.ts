import { call } from "@orpc/server";
import { and, inArray, ne } from "drizzle-orm";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { withoutAddresses } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import { isLive } from "@/lib/core/jobs/progress";
import { isServing } from "@/lib/core/slurm/served-address";
import { enterModel } from "@/lib/features/boards";
import { operations as evaluationOperations, queueEvaluation } from "@/lib/features/evaluations";
import { readReplicas } from "@/lib/features/models";
import { findServing, stopServing } from "@/lib/features/serving";
import { isOver } from "@/lib/features/serving/schemas";
import type { Job, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { planBoardRuns } from "./board-runs";
import { changeLoop, endTurn, interruptTurn, SOON, type Turn, withProblems } from "./turn";

/** Whether only clusters serve the model, and none does now. */
export async function isResting(modelId: string | null): Promise<boolean> {
  const replicas = modelId ? await readReplicas([modelId]) : [];
  return replicas.every(({ server }) => server.clusterId && !isServing(server.tunnel));
}

export async function startEvaluations({ training, actor }: Turn, modelId: string): Promise<StepOutcome> {
  const { boardId, loop } = training;
  const cutShort = await db()
    .select({ id: jobs.id })
    .from(jobs)
    .where(and(inArray(jobs.id, loop.interrupted), ne(jobs.status, "completed")));
  if (!boardId || cutShort.length > 0) {
    for (const input of cutShort)
      await call(evaluationOperations.resume, input, { context: { identify: async () => actor } });
    await changeLoop(training, { running: cutShort.map(({ id }) => id), interrupted: [] });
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

function showProgress({ label, context }: Turn, evaluations: Job[]): void {
  const counted = evaluations.filter(({ unit }) => unit === "questions");
  const sum = (key: "done" | "total") => counted.reduce((total, job) => total + (job[key] ?? 0), 0);
  const why = evaluations.find(({ status }) => status === "paused")?.message;
  const stage = why ? `Evaluating ${label}: ${withoutAddresses(why)}` : `Evaluating ${label}`;
  context.report({ stage, unit: "questions", done: sum("done"), total: sum("total") || null });
}

export async function awaitEvaluations(turn: Turn, ids: string[]): Promise<StepOutcome> {
  const { training, actor, isParent, label, context } = turn;
  const { serving } = training.loop;
  const evaluations = await db().select().from(jobs).where(inArray(jobs.id, ids));
  const unfinished = evaluations.filter(({ status }) => status !== "completed");
  if (
    unfinished.length > 0 &&
    serving?.hold !== "released" &&
    (await isResting(isParent ? training.parentId : training.modelId))
  ) {
    if (serving?.hold === "own")
      throw new Refusal(
        "unavailable",
        `The server of ${label} stopped during its evaluation. Resume to go on from there.`,
      );
    await interruptTurn(training);
    return SOON;
  }
  if (unfinished.some(({ status }) => isLive(status))) {
    showProgress(turn, evaluations);
    return SOON;
  }
  if (serving?.hold === "own") {
    await db().transaction(async (tx) => {
      await stopServing(tx, actor, serving.id);
      await changeLoop(training, { serving: { ...serving, hold: "released" } }, tx);
    });
  }
  if (serving && serving.hold !== "borrowed" && !(await hasEnded(serving.id))) {
    context.report({ stage: `Releasing the GPUs of ${label}` });
    return SOON;
  }
  const problemOf = ({ status, message }: Job) =>
    `An evaluation of ${label} ${status === "failed" ? `failed. ${withoutAddresses(message ?? "")}` : "was cancelled."}`;
  return endTurn(turn, unfinished.map(problemOf));
}

export const hasEnded = async (servingId: string) =>
  isOver((await findServing(servingId))?.status ?? "ended");
