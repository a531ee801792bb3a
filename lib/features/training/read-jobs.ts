import { setTimeout as sleep } from "node:timers/promises";
import { eventIterator } from "@orpc/server";
import { asc, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { matching, ordered } from "@/db/listing";
import { trainingJobs } from "@/db/schema/training";
import { createRateMeter, isLive } from "@/lib/core/jobs/progress";
import { listQuery, ROWS_A_PAGE } from "@/lib/core/listing";
import { progressOf } from "@/lib/platform/jobs/follow";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { describeJob, eventOf, summarizeJob } from "./describe-job";
import { fileStem, findJob, selectJobs } from "./find-job";
import { byJob, JOB_SORTS, trainingEvent, trainingJob, trainingSummary } from "./schemas";
import { lastLines, wholeLog } from "./stored-log";

export const listJobs = operation("training:manage")
  .route({ method: "GET", path: "/training", summary: "List the training jobs" })
  .input(listQuery(JOB_SORTS).prefault({}))
  .output(z.object({ jobs: z.array(trainingSummary), total: z.int() }))
  .handler(async ({ input: { search, sort, page } }) => {
    const { name, base, createdAt } = trainingJobs;
    const wanted = matching(search, name, base);
    const found = await selectJobs()
      .where(wanted)
      .orderBy(ordered(sort, { started: createdAt, name: sql`lower(${name})` }), desc(createdAt))
      .limit(ROWS_A_PAGE)
      .offset((page - 1) * ROWS_A_PAGE);
    return { jobs: found.map(summarizeJob), total: await db().$count(trainingJobs, wanted) };
  });

export const getJob = operation("training:manage")
  .route({ method: "GET", path: "/training/{id}", summary: "Read a training job" })
  .input(byJob)
  .output(trainingJob)
  .handler(async ({ input }) => describeJob(await findJob(input.id)));

export const jobOfModel = operation("training:manage")
  .route({
    method: "GET",
    path: "/models/{id}/training",
    summary: "Read the job that trained a model, if one did",
  })
  .input(z.object({ id: z.uuid() }))
  .output(trainingJob.nullable())
  .handler(async ({ input }) => {
    const [found] = await selectJobs()
      .where(eq(trainingJobs.modelId, input.id))
      .orderBy(asc(trainingJobs.createdAt));
    return found ? describeJob(found) : null;
  });

export const watchTraining = operation("training:manage")
  .route({
    method: "GET",
    path: "/training/{id}/events",
    summary: "Follow a training job until it has stopped",
  })
  .input(byJob)
  .output(eventIterator(trainingEvent))
  .handler(async ({ input, signal }) => {
    await findJob(input.id);
    async function* events() {
      const measure = createRateMeter();
      while (!signal?.aborted) {
        const found = await findJob(input.id);
        const { job } = found;
        const event = eventOf(found, progressOf(job, measure(job.stage, job.done, performance.now())));
        yield event;
        if (!isLive(event.progress.status)) return;
        await sleep(1000, undefined, { signal }).catch(() => {});
      }
    }
    return events();
  });

export const tailLog = operation("training:manage")
  .route({ method: "GET", path: "/training/{id}/log/tail", summary: "Read the last lines of a job's log" })
  .input(byJob.extend({ lines: z.int().min(1).max(5000).default(200) }))
  .output(z.array(z.string()))
  .handler(async ({ input }) => lastLines((await findJob(input.id)).training.id, input.lines));

export const downloadLog = operation("training:manage")
  .route({ method: "GET", path: "/training/{id}/log", summary: "Download a job's whole log" })
  .input(byJob)
  .output(download)
  .handler(async ({ input }) => {
    const { training } = await findJob(input.id);
    const name = `${fileStem(training)}.log`;
    return new Download({ name, type: "text/plain; charset=utf-8" }, wholeLog(training.id));
  });
