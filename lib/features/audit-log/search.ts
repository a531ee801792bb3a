import { and, desc, eq, lt, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { containing } from "@/db/rows";
import { auditLog as log } from "@/db/schema/audit-log";
import { operation } from "@/lib/platform/operation";
import { type AuditFilter, type AuditRecord, auditFilter, auditRecord } from "./schemas";

const wholeRecord = sql`concat_ws(' ', ${log.actor}, ${log.address}, ${log.action}, ${log.objectId}, ${log.objectName}, ${log.details})`;
const startOf = (day: string) => sql`${`${day}T00:00:00Z`}::timestamptz`;

/** Newest first, paged by id, so that a page costs the same however deep it lies. */
export async function readRecords(
  filter: AuditFilter,
  limit: number,
  before?: number,
): Promise<AuditRecord[]> {
  const words = filter.text?.split(/\s+/).filter(Boolean) ?? [];
  const matches = and(
    before === undefined ? undefined : lt(log.id, before),
    filter.outcome && eq(log.outcome, filter.outcome),
    filter.from ? sql`${log.at} >= ${startOf(filter.from)}` : undefined,
    filter.to ? sql`${log.at} < ${startOf(filter.to)} + interval '24 hours'` : undefined,
    ...words.map((word) => sql`${wholeRecord} ilike ${containing(word)}`),
  );
  const rows = await db().select().from(log).where(matches).orderBy(desc(log.id)).limit(limit);
  return rows.map((row) => ({ ...row, at: row.at.toISOString() }));
}

export const search = operation("audit-log:view")
  .route({ method: "GET", path: "/audit-log", summary: "Search the audit log, newest first" })
  .input(
    auditFilter.extend({
      before: z.int().min(1).optional().describe("The previous page's `next`."),
      limit: z.int().min(1).max(1000).default(50),
    }),
  )
  .output(z.object({ records: z.array(auditRecord), next: z.number().nullable() }))
  .handler(async ({ input }) => {
    const found = await readRecords(input, input.limit + 1, input.before);
    const records = found.slice(0, input.limit);
    return { records, next: found.length > input.limit ? (records.at(-1)?.id ?? null) : null };
  });
