import { and, desc, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { matching, ordered } from "@/db/listing";
import { jobs } from "@/db/schema/jobs";
import { listQuery, ROWS_A_PAGE } from "@/lib/core/listing";
import { operation } from "@/lib/platform/operation";
import { describeEvaluations, evaluationsOf } from "./read-evaluations";
import { EVALUATION_SORTS, evaluationBrief } from "./schemas";

// JSON.stringify escapes NUL and half a surrogate pair, which jsonb refuses.
const UNSTORABLE = String.raw`\\u(0000|d[89a-f])`;

/** A job's input is slow to parse, so it is read only where no run has been planned. */
const names = (name: SQL, path: string) => sql`coalesce(
  (select string_agg(${name}, ' ' order by runs.id) from runs
    join models on models.id = runs.model_id
    join prompt_sets on prompt_sets.id = runs.prompt_set_id
    join task_versions on task_versions.id = prompt_sets.task_version_id
    where runs.evaluation_id = jobs.id),
  (select string_agg(name #>> '{}', ' ')
    from jsonb_path_query(regexp_replace(jobs.input, ${UNSTORABLE}, '\\\\ufffd', 'g')::jsonb, ${path}::jsonpath) as name))`;

const modelNames = names(sql`models.name`, "$.models[*].name");
const taskNames = names(sql`task_versions.task_name`, "$.tasks[*].definition.name");
const starter = sql`(select concat_ws(' ', name, email) from users where users.id = jobs.created_by)`;
const shownStatus = sql`case when ${jobs.status} = 'completed' and exists (
  select from runs where runs.evaluation_id = jobs.id and runs.status <> 'completed'
) then 'incomplete' else ${jobs.status}::text end`;

const COLUMNS = { started: jobs.createdAt, evaluation: sql`lower(${modelNames})`, status: shownStatus };

const query = listQuery(EVALUATION_SORTS);

export const listEvaluations = operation("evaluations:run")
  .route({ method: "GET", path: "/evaluations", summary: "List or search evaluations, newest first" })
  .input(
    query
      .extend({
        page: query.shape.page.unwrap().optional().describe("With it, the reply has `total`"),
        before: z.uuid().optional().describe("The previous page's `next`, which only the default order has"),
        limit: z.int().min(1).max(100).default(ROWS_A_PAGE),
      })
      .prefault({}),
  )
  .output(
    z.object({ evaluations: z.array(evaluationBrief), next: z.uuid().nullable(), total: z.int().optional() }),
  )
  .handler(async ({ input: { search, sort, page, before, limit }, context: { actor } }) => {
    const older = sql`(${jobs.createdAt}, ${jobs.id}) < (select created_at, id from jobs as mark where mark.id = ${before})`;
    const wanted = evaluationsOf(
      actor,
      and(before ? older : undefined, matching(search, modelNames, taskNames, starter, shownStatus)),
    );
    const [found, total] = await Promise.all([
      db()
        .select({ job: jobs })
        .from(jobs)
        .where(wanted)
        .orderBy(ordered(sort, COLUMNS), desc(jobs.createdAt), desc(jobs.id))
        .limit(limit + 1)
        .offset(((page ?? 1) - 1) * limit),
      page && db().$count(jobs, wanted),
    ]);
    const evaluations = await describeEvaluations(actor, found.slice(0, limit));
    const goesOn = found.length > limit && sort === EVALUATION_SORTS[0];
    return { evaluations, next: goesOn ? (evaluations.at(-1)?.id ?? null) : null, total };
  });
