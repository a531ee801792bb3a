import { sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { trainingPoints } from "@/db/schema/training";
import { operation } from "@/lib/platform/operation";
import { findJob } from "./find-job";
import { type Curve, curve, MOST_OVERLAID } from "./schemas";

const MOST_POINTS = 400;

/** A longer curve is averaged over equal runs of steps, each drawn at its last step. */
async function curvesOf(nameOrId: string): Promise<Curve[]> {
  const { id, name } = (await findJob(nameOrId)).training;
  const rows = await db().execute<Omit<Curve, "job">>(sql`
    with placed as (
      select stage, metric, step, value, ntile(${MOST_POINTS}) over (partition by stage, metric order by step) as place
      from ${trainingPoints} where job_id = ${id}
    ), averaged as (
      select stage, metric, max(step) as step, avg(value) as value from placed group by stage, metric, place
    )
    select stage, metric, json_agg(json_build_object('step', step, 'value', value) order by step) as points
    from averaged group by stage, metric order by stage, metric`);
  return rows.map((row) => ({ ...row, job: { id, name } }));
}

export const readCurves = operation("training:manage")
  .route({
    method: "GET",
    path: "/training-curves",
    summary: "Read the loss and learning-rate curves of jobs",
  })
  .input(
    z.object({
      job: z
        .union([z.string(), z.array(z.string()).max(MOST_OVERLAID, `Choose at most ${MOST_OVERLAID} jobs.`)])
        .describe("Ids or names"),
    }),
  )
  .output(z.array(curve))
  .handler(async ({ input }) => (await Promise.all([...new Set([input.job].flat())].map(curvesOf))).flat());
