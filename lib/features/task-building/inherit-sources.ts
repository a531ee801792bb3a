import { sql } from "drizzle-orm";
import type { Database } from "@/db/client";

/** A dataset made from a built one comes from the same documents. It does nothing for any other parent. */
export async function inheritSources(tx: Database, parentId: string, childId: string): Promise<void> {
  await tx.execute(sql`
    insert into task_sources (dataset_id, document_id, hash, signature, citation)
    select ${childId}, document_id, hash, signature, citation from task_sources where dataset_id = ${parentId}
    on conflict do nothing`);
}
