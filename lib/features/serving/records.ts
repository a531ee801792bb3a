import { and, eq, inArray } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { servings } from "@/db/schema/serving";
import { Refusal } from "@/lib/core/errors";
import { jobName } from "@/lib/core/slurm/header";

export type Serving = typeof servings.$inferSelect;

export const WANTED: Serving["status"][] = ["starting", "ready"];

export const slurmNameOf = ({ id }: Serving) => jobName("serve", id);

export const noSuchServing = () => new Refusal("not_found", "You have served no model with this id.");

/** Null once its cluster has been removed. */
export async function servingOfJob(jobId: string): Promise<Serving | null> {
  return (await db().select().from(servings).where(eq(servings.jobId, jobId)))[0] ?? null;
}

/** Its owner may delete the record as soon as it has ended. */
export async function findServing(id: string, tx: Database = db()): Promise<Serving | undefined> {
  return (await tx.select().from(servings).where(eq(servings.id, id)))[0];
}

export async function readServing(id: string, tx?: Database): Promise<Serving> {
  const serving = await findServing(id, tx);
  if (!serving) throw noSuchServing();
  return serving;
}

/** False, and no change, if it has meanwhile left the statuses in `from`. */
export async function changeServing(
  tx: Database,
  id: string,
  from: Serving["status"][],
  values: Partial<Serving>,
) {
  const changed = await tx
    .update(servings)
    .set(values)
    .where(and(eq(servings.id, id), inArray(servings.status, from)))
    .returning({ id: servings.id });
  return changed.length > 0;
}
