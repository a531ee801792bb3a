import { type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { type Actor, can, userIdOf } from "@/lib/core/access/actor";
import type { Permission } from "@/lib/core/access/permissions";
import { hasDatasetRight } from "@/lib/features/datasets";
import { mayFollow } from "@/lib/features/evaluations";
import type { ItemKind, StoredItem } from "./schemas";

/** A query that gives `id`, `name` and `bytes` and, for the actor, `seen`, `page` and `deletable`. */
type Source = (may: (permission: Permission) => SQL, isOwn: (column: SQL) => SQL, actor: Actor) => SQL;

const rowBytes = (table: SQL, where: SQL) =>
  sql`(select coalesce(sum(pg_column_size(part.*)), 0) from ${table} as part where ${where})`;

/** Large values are measured where they lie, whereas a whole row would be fetched. */
const valueBytes = (column: SQL, table: SQL, where: SQL) =>
  sql`(select coalesce(sum(pg_column_size(${column})), 0) from ${table} where ${where})`;

const SAMPLE_ROWS = 1000;

/** For tables of millions of rows: a known count times the average of the first rows, which is exact for few. */
const sampledBytes = (count: SQL, table: SQL, where: SQL, key: SQL) =>
  sql`${count} * (select avg(size) from (select pg_column_size(part.*) as size from ${table} as part
    where ${where} order by ${key} limit ${SAMPLE_ROWS}) as sample)`;

const answerBytes = (where: SQL) =>
  sql`(select coalesce(round(sum(${sampledBytes(sql`done`, sql`answers`, sql`run_id = runs.id`, sql`position, variant`)})), 0)
    from runs where ${where})`;

/** A column's name may hold an escape that PostgreSQL does not read. */
const SPLITS = sql`regexp_replace(splits, 'u(0000|d[89a-f][0-9a-f]{2})', 'u0001', 'g')::json`;

const versionBytes = (where: SQL) =>
  sql`(select coalesce(round(sum(${sampledBytes(sql`facts.rows`, sql`dataset_rows`, sql`version_id = version.id and split = facts.name`, sql`position`)})), 0)
    from dataset_versions as version, json_to_recordset(${SPLITS}) as facts (name text, rows int) where ${where})`;

/** Each of these is counted with what made it, and is deleted with that. */
const MADE_DATASETS = sql`select dataset_id from dataset_versions join training_sets on version_id = dataset_versions.id
  union select dataset_id from curations union select dataset_id from task_builds`;

/** Joins a set of embeddings to the dataset whose readers may know of it. */
const EMBEDDED = sql`embedding_sets join dataset_versions as embedded on embedded.id = embedding_sets.version_id
  join datasets on datasets.id = embedded.dataset_id`;

const OF_BUILD = sql`build_id = task_builds.id`;
const OF_CHAT = sql`turn_id = any(array(select id from chat_turns where conversation_id = conversations.id))`;

const SOURCES: Record<Exclude<ItemKind, "model">, Source> = {
  evaluation: (may, _, actor) => sql`
    select id, (select string_agg(distinct models.name, ', ') from runs join models on models.id = model_id
        where evaluation_id = jobs.id) || ', ' || to_char(created_at at time zone 'UTC', 'YYYY-MM-DD') as name,
      ${answerBytes(sql`evaluation_id = jobs.id`)} as bytes,
      ${may("evaluations:run")} and ${mayFollow(actor) ?? sql`true`} as seen, true as page, false as deletable
    from jobs where id in (select evaluation_id from runs)`,
  dataset: (may, isOwn) => sql`
    select id, name,
      ${versionBytes(sql`dataset_id = datasets.id`)} as bytes,
      ${may("datasets:manage")} or (${isOwn(sql`owner_id`)} and not close_hold) as seen,
      ${may("datasets:manage")} as page, not ${may("datasets:manage")} and ${may("training:manage")} as deletable
    from datasets where not exists (select from (${MADE_DATASETS}) as made where dataset_id = datasets.id)`,
  curation: (may, _, actor) => sql`
    select curations.id, curations.name,
      pg_column_size(curations.*) + ${versionBytes(sql`dataset_id = curations.dataset_id`)} as bytes,
      ${may("datasets:manage")} and ${hasDatasetRight(actor, "questions")} as seen, true as page, false as deletable
    from ${EMBEDDED} join curations on set_id = embedding_sets.id`,
  embeddings: (may, _, actor) => sql`
    select datasets.id, datasets.name || ', version ' || number || ', by ' || model as name,
      ${valueBytes(sql`vectors`, sql`embedding_blocks`, sql`set_id = embedding_sets.id`)} +
        ${valueBytes(sql`cells`, sql`topic_analyses`, sql`set_id = embedding_sets.id`)} as bytes,
      ${may("datasets:manage")} and ${hasDatasetRight(actor, "questions")} as seen, true as page, false as deletable
    from ${EMBEDDED}`,
  "task-build": (may) => sql`
    select id, name, pg_column_size(task_builds.*) + ${versionBytes(sql`dataset_id = task_builds.dataset_id`)} +
        ${rowBytes(sql`build_briefs`, OF_BUILD)} + ${rowBytes(sql`exam_drafts`, OF_BUILD)} +
        ${rowBytes(sql`build_documents`, OF_BUILD)} as bytes,
      ${may("tasks:manage")} as seen, true as page, false as deletable
    from task_builds`,
  "training-set": (may) => sql`
    select id, name, ${versionBytes(sql`version.id = training_sets.version_id`)} as bytes,
      ${may("training:manage")} as seen, true as page, false as deletable
    from training_sets`,
  "training-job": (may) => sql`
    select id, name, pg_column_size(training_jobs.*) +
        ${valueBytes(sql`text`, sql`training_logs`, sql`job_id = training_jobs.id`)} +
        ${rowBytes(sql`training_points`, sql`job_id = training_jobs.id`)} as bytes,
      ${may("training:manage")} as seen, true as page, false as deletable
    from training_jobs`,
  corpus: (may) => sql`
    select id, name, ${rowBytes(sql`corpus_chunks`, sql`corpus_id = corpora.id`)} +
        (select coalesce(sum(size + coalesce(length(blocks), 0)), 0) from corpus_documents
          left join corpus_texts on document_id = corpus_documents.id where corpus_id = corpora.id) as bytes,
      ${may("training:manage")} as seen, true as page, false as deletable
    from corpora`,
  synthesis: (may) => sql`
    select id, name, ${rowBytes(sql`synthetic_pairs`, sql`synthesis_id = syntheses.id`)} as bytes,
      ${may("training:manage")} as seen, true as page, false as deletable
    from syntheses where name is not null`,
  // A chat about a dataset's question is named by it, and the right to that may have been withdrawn.
  chat: (may, isOwn) => sql`
    select id, case when dataset_id is null then title else 'About a question' end as name,
      ${rowBytes(sql`chat_turns`, sql`conversation_id = conversations.id`)} + ${rowBytes(sql`chat_replies`, OF_CHAT)} +
        ${valueBytes(sql`pair`, sql`preference_pairs`, sql`rejected_id = any(array(select id from chat_replies where ${OF_CHAT}))`)} as bytes,
      ${may("chat:use")} and ${isOwn(sql`owner_id`)} as seen, true as page, false as deletable
    from conversations`,
  upload: (_, isOwn) => sql`
    select id, name, ${valueBytes(sql`data`, sql`file_chunks`, sql`file_id = files.id`)} as bytes,
      ${isOwn(sql`owner_id`)} as seen, false as page, true as deletable
    from files where not kept`,
};

/** The largest things of a kind. What the actor may not see is given by its size alone. */
export async function largestItems(actor: Actor, kind: keyof typeof SOURCES, limit: number) {
  const may = (permission: Permission) => sql.raw(String(can(actor, permission)));
  const isOwn = (column: SQL) => sql`${column} is not distinct from ${userIdOf(actor)}::uuid`;
  const rows = await db().execute<Omit<StoredItem, "kind">>(sql`
    with item as materialized (${SOURCES[kind](may, isOwn, actor)})
    select case when seen then id::text end as id, case when seen then name end as name, bytes::float8,
      (seen and page) is true as "hasPage", (seen and deletable) is true as deletable
    from item order by item.bytes desc, item.id limit ${limit}`);
  return rows.map((row): StoredItem => ({ kind, ...row }));
}
