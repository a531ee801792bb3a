import { eventIterator } from "@orpc/server";
import { and, eq, inArray, type SQL } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { jobs } from "@/db/schema/jobs";
import { promptSets, taskVersions } from "@/db/schema/tasks";
import type { Actor } from "@/lib/core/access/actor";
import { progressFor } from "@/lib/core/access/server-addresses";
import { Refusal } from "@/lib/core/errors";
import type { JobProgress } from "@/lib/core/jobs/progress";
import { followJob, progressOf } from "@/lib/platform/jobs/follow";
import type { Job } from "@/lib/platform/jobs/job-kind";
import { operation } from "@/lib/platform/operation";
import { EVALUATE, inputOf } from "./plan-input";
import { resultsOf } from "./results";
import { describeRun, findRuns, mayFollow } from "./runs";
import { evaluationBrief, evaluationDetail } from "./schemas";

export const byId = z.object({ id: z.uuid("An evaluation's id is a UUID.") });

export const evaluationsOf = (actor: Actor, where?: SQL) =>
  and(eq(jobs.kind, EVALUATE), mayFollow(actor), where);

export async function findEvaluation(actor: Actor, id: string): Promise<Job> {
  const [job] = await db()
    .select()
    .from(jobs)
    .where(evaluationsOf(actor, eq(jobs.id, id)));
  if (!job) throw new Refusal("not_found", `There is no evaluation ${id} that you may see.`);
  return job;
}

/** One that the host's operator started belongs to all who may steer it. */
export const mayDelete = (actor: Actor, { createdBy }: Job) =>
  actor.kind === "operator" || createdBy === null || createdBy === actor.id;

export async function describeEvaluations(actor: Actor, found: { job: Job; progress?: JobProgress }[]) {
  const ofThese = inArray(
    runs.evaluationId,
    found.map(({ job }) => job.id),
  );
  const [visible, everyRun] = await Promise.all([
    findRuns(actor, ofThese),
    db()
      .select({
        id: runs.evaluationId,
        status: runs.status,
        model: runs.modelId,
        task: taskVersions.taskName,
      })
      .from(runs)
      .innerJoin(promptSets, eq(promptSets.id, runs.promptSetId))
      .innerJoin(taskVersions, eq(taskVersions.id, promptSets.taskVersionId))
      .where(ofThese),
  ]);
  return found.map(({ job, progress = progressOf(job) }) => {
    const { settings, models, tasks, startedBy } = inputOf(job);
    const own = everyRun.filter(({ id }) => id === job.id);
    const incomplete = job.status === "completed" && own.some(({ status }) => status !== "completed");
    // A model or task whose runs were deleted must not pass for one whose scores are withheld.
    const remains = (side: "model" | "task", key: string) =>
      own.length === 0 || own.some((run) => run[side] === key);
    return {
      id: job.id,
      status: incomplete ? ("incomplete" as const) : job.status,
      progress: progressFor(actor, progress),
      createdAt: job.createdAt.toISOString(),
      finishedAt: job.finishedAt?.toISOString() ?? null,
      createdBy: startedBy,
      models: models.filter(({ id }) => remains("model", id)).map(({ name }) => name),
      tasks: tasks.map(({ definition }) => definition.name).filter((name) => remains("task", name)),
      settings,
      runs: visible.filter(({ run }) => run.evaluationId === job.id).map(describeRun),
    };
  });
}

async function describeEvaluation(actor: Actor, job: Job, progress?: JobProgress) {
  const [described] = await describeEvaluations(actor, [{ job, progress }]);
  if (!described) throw new Error("The evaluation was not described.");
  return described;
}

export const getEvaluation = operation("evaluations:run")
  .route({ method: "GET", path: "/evaluations/{id}", summary: "Read an evaluation's state and results" })
  .input(byId)
  .output(evaluationDetail)
  .handler(async ({ input, context: { actor } }) => {
    const job = await findEvaluation(actor, input.id);
    const described = await describeEvaluation(actor, job);
    return {
      ...described,
      results: resultsOf(described.runs, inputOf(job).groups),
      mayDelete: mayDelete(actor, job),
    };
  });

export const watchEvaluation = operation("evaluations:run")
  .route({ method: "GET", path: "/evaluations/{id}/events", summary: "Follow an evaluation until it ends" })
  .input(byId)
  .output(eventIterator(evaluationBrief))
  .handler(async ({ input, context: { actor }, signal }) => {
    const read = () => findEvaluation(actor, input.id);
    await read();
    async function* events() {
      for await (const { job, progress } of followJob(read, signal))
        yield describeEvaluation(actor, job, progress);
    }
    return events();
  });
