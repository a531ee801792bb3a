import { sql } from "drizzle-orm";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import type { PromptSet } from "@/lib/features/tasks";

const SEED = "1234";

/**
 * The positions of a seeded sample. Every subject gets a question before any gets a second; from there
 * on subjects keep their shares of the task. A smaller sample is part of every larger one.
 */
async function samplePositions(promptSetId: number, size: number): Promise<number[]> {
  const rows = await db().execute<{ position: number }>(sql`
    select position from (
      select position, lot,
        (row_number() over (partition by subject order by lot) - 1)::float8 / count(*) over (partition by subject) as turn
      from (
        select position, subject, sha256((${SEED}::text || ':' || position)::bytea) as lot
        from questions where prompt_set_id = ${promptSetId} and variant = 0
      ) as drawn
    ) as ranked
    order by turn, lot limit ${size}`);
  return rows.map(({ position }) => position).sort((a, b) => a - b);
}

/** Which questions a run asks, and how many requests that makes with their rotations. */
export async function drawSample({ id, size, rotated }: PromptSet, limit = size) {
  const positions = limit < size ? await samplePositions(id, limit) : null;
  const sample = { sampleSize: positions?.length ?? null, samplePositions: positions };
  if (!rotated) return { ...sample, total: Math.min(limit, size) };
  const sampled = positions ? sql`and position = any(${sql.param(positions)}::int[])` : sql``;
  const counted = await db().execute<{ total: number }>(
    sql`select count(*)::int as total from questions where prompt_set_id = ${id} ${sampled}`,
  );
  return { ...sample, total: only(counted).total };
}
