import { sql } from "drizzle-orm";
import type { Database } from "./client";

/**
 * Runs a query that pages by key. A table that was filled a moment ago has no statistics, and the
 * planner would then sort all its remaining rows for every page instead of following the index.
 */
export function inKeyOrder<Result>(
  on: Database,
  query: (tx: Database) => PromiseLike<Result>,
): Promise<Result> {
  return on.transaction(async (tx) => {
    await tx.execute(sql`set local enable_sort = off`);
    return query(tx);
  });
}
