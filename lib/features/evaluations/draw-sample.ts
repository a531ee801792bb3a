import { eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column, only } from "@/db/rows";
import { datasetVersions } from "@/db/schema/datasets";
import { taskVersions } from "@/db/schema/tasks";
import { matchRows } from "@/lib/features/datasets";
import type { PromptSet } from "@/lib/features/tasks";

const SEED = "1234";

/** A row draws its lot by the position that it was imported at, so retiring one does not redraw the rest. */
async function importedPosition({ taskVersionId }: PromptSet) {
  const { id, repairOf, definition } = only(
    await db()
      .select({
        id: datasetVersions.id,
        repairOf: datasetVersions.repairOf,
        definition: taskVersions.definition,
      })
      .from(taskVersions)
      .innerJoin(datasetVersions, eq(datasetVersions.id, taskVersions.datasetVersionId))
      .where(eq(taskVersions.id, taskVersionId)),
  );
  if (repairOf === null) return sql`position`;
  const { positions } = await matchRows(id, repairOf, definition.scoredSplit);
  return sql`(${column("int", [...positions])})[position + 1]`;
}

/**
 * The positions of a seeded sample. Every subject gets a question before any gets a second; from there
 * on subjects keep their shares of the task. A smaller sample is part of every larger one.
 */
async function samplePositions(promptSet: PromptSet, size: number): Promise<number[]> {
  const imported = await importedPosition(promptSet);
  const rows = await db().execute<{ position: number }>(sql`
    select position from (
      select position, lot,
        (row_number() over (partition by subject order by lot) - 1)::float8 / count(*) over (partition by subject) as turn
      from (
        select position, subject, sha256((${SEED}::text || ':' || ${imported})::bytea) as lot
        from questions where prompt_set_id = ${promptSet.id} and variant = 0
      ) as drawn
    ) as ranked
    order by turn, lot limit ${size}`);
  return rows.map(({ position }) => position).sort((a, b) => a - b);
}

/** Which questions a run asks, and how many requests that makes with their rotations. */
export async function drawSample(promptSet: PromptSet, limit = promptSet.size) {
  const { id, size, rotated } = promptSet;
  const positions = limit < size ? await samplePositions(promptSet, limit) : null;
  const sample = { sampleSize: positions?.length ?? null, samplePositions: positions };
  if (!rotated) return { ...sample, total: Math.min(limit, size) };
  const sampled = positions ? sql`and position = any(${sql.param(positions)}::int[])` : sql``;
  const counted = await db().execute<{ total: number }>(
    sql`select count(*)::int as total from questions where prompt_set_id = ${id} ${sampled}`,
  );
  return { ...sample, total: only(counted).total };
}
