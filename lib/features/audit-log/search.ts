import { and, eq, gt, lt, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { matching, ordered } from "@/db/listing";
import { auditLog as log } from "@/db/schema/audit-log";
import { descends, listQuery } from "@/lib/core/listing";
import { operation } from "@/lib/platform/operation";
import { type AuditFilter, type AuditRecord, auditFilter, auditRecord } from "./schemas";

const startOf = (day: string) => sql`${`${day}T00:00:00Z`}::timestamptz`;

/** Paged by id, so that a page costs the same however deep it lies. */
export async function readRecords(
  filter: AuditFilter,
  limit: number,
  cursor?: number,
  sort = "-time",
): Promise<AuditRecord[]> {
  const matches = and(
    cursor === undefined ? undefined : (descends(sort) ? lt : gt)(log.id, cursor),
    filter.outcome && eq(log.outcome, filter.outcome),
    filter.from ? sql`${log.at} >= ${startOf(filter.from)}` : undefined,
    filter.to ? sql`${log.at} < ${startOf(filter.to)} + interval '24 hours'` : undefined,
    matching(
      filter.text ?? "",
      log.actor,
      log.address,
      log.action,
      log.objectId,
      log.objectName,
      log.details,
    ),
  );
  const rows = await db()
    .select()
    .from(log)
    .where(matches)
    .orderBy(ordered(sort, { time: log.id }))
    .limit(limit);
  return rows.map((row) => ({ ...row, at: row.at.toISOString() }));
}

export const search = operation("audit-log:view")
  .route({ method: "GET", path: "/audit-log", summary: "Search the audit log, newest first" })
  .input(
    auditFilter.extend({
      before: z.int().min(1).optional().describe("The previous page's `next`."),
      sort: listQuery(["-time"]).shape.sort,
      limit: z.int().min(1).max(1000).default(50),
    }),
  )
  .output(z.object({ records: z.array(auditRecord), next: z.number().nullable() }))
  .handler(async ({ input }) => {
    const found = await readRecords(input, input.limit + 1, input.before, input.sort);
    const records = found.slice(0, input.limit);
    return { records, next: found.length > input.limit ? (records.at(-1)?.id ?? null) : null };
  });
