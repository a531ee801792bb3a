import { and, count, desc, eq, inArray, lt, max, min, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { auditLog } from "@/db/schema/audit-log";
import { operation } from "@/lib/platform/operation";
import { EXPOSURE_ACTIONS } from "./exposure";
import { findOwnDataset } from "./find-dataset";
import { byDatasetId, datasetExposure } from "./schemas";

const EVENTS_PER_PAGE = 50;

const seen = { times: count(), first: min(auditLog.at), last: max(auditLog.at) };

function withIsoTimes<Row extends { first: Date | null; last: Date | null }>(row: Row) {
  return { ...row, first: row.first?.toISOString() ?? "", last: row.last?.toISOString() ?? "" };
}

export const readExposure = operation("datasets:manage")
  .route({
    method: "GET",
    path: "/datasets/{id}/exposure",
    summary: "See which servers received your dataset, and who viewed or exported it",
  })
  .input(byDatasetId.extend({ before: z.int().min(1).optional() }))
  .output(datasetExposure)
  .handler(async ({ input: { id, before }, context: { actor } }) => {
    await findOwnDataset(actor, id);
    const ofDataset = and(eq(auditLog.objectId, id), eq(auditLog.outcome, "done"));
    const server = sql<string>`${auditLog.details} ->> 'server'`;
    const [servers, people, events] = await Promise.all([
      db()
        .select({
          server,
          models: sql<string[]>`array_agg(distinct ${auditLog.details} ->> 'model')`,
          ...seen,
        })
        .from(auditLog)
        .where(and(ofDataset, eq(auditLog.action, EXPOSURE_ACTIONS.send)))
        .groupBy(server)
        .orderBy(desc(seen.last)),
      db()
        .select({ who: auditLog.actor, action: auditLog.action, ...seen })
        .from(auditLog)
        .where(and(ofDataset, inArray(auditLog.action, [EXPOSURE_ACTIONS.view, EXPOSURE_ACTIONS.export])))
        .groupBy(auditLog.actor, auditLog.action)
        .orderBy(desc(seen.last)),
      db()
        .select()
        .from(auditLog)
        .where(and(ofDataset, before ? lt(auditLog.id, before) : undefined))
        .orderBy(desc(auditLog.id))
        .limit(EVENTS_PER_PAGE + 1),
    ]);
    const page = events.slice(0, EVENTS_PER_PAGE);
    return {
      servers: servers.map(withIsoTimes),
      people: people.map((row) => ({
        ...withIsoTimes(row),
        way: row.action === EXPOSURE_ACTIONS.view ? "view" : "export",
      })),
      events: page.map((event) => ({ ...event, at: event.at.toISOString(), who: event.actor })),
      next: events.length > page.length ? (page.at(-1)?.id ?? null) : null,
    };
  });
