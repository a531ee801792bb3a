import { z } from "zod";
import { db } from "@/db/client";
import { CSV_START, CSV_TYPE, csvLine } from "@/lib/core/text/csv";
import { exportMarking } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { type AuditFilter, type AuditRecord, auditFilter } from "./schemas";
import { readRecords } from "./search";

const BATCH = 2000;
const COLUMNS = [
  "id",
  "at",
  "actorId",
  "actor",
  "address",
  "action",
  "objectId",
  "objectName",
  "outcome",
] as const;

async function* lines(filter: AuditFilter, head: string, lineOf: (record: AuditRecord) => string) {
  if (head) yield head;
  let records = await readRecords(filter, BATCH);
  while (records.length) {
    yield records.map(lineOf).join("");
    records = records.length < BATCH ? [] : await readRecords(filter, BATCH, records.at(-1)?.id);
  }
}

function asCsv(filter: AuditFilter, marking: string | null) {
  const head = CSV_START + csvLine([...COLUMNS, "details", ...(marking ? ["classification"] : [])]);
  return lines(filter, head, (record) =>
    csvLine([
      ...COLUMNS.map((name) => record[name]),
      JSON.stringify(record.details),
      ...(marking ? [marking] : []),
    ]),
  );
}

function asJsonLines(filter: AuditFilter, marking: string | null) {
  return lines(
    filter,
    "",
    (record) => `${JSON.stringify({ ...record, classification: marking ?? undefined })}\n`,
  );
}

export const exportLog = operation("audit-log:view")
  .route({
    method: "GET",
    path: "/audit-log/export",
    summary: "Download the matching records of the audit log",
  })
  .input(auditFilter.extend({ format: z.enum(["csv", "jsonl"]).default("csv") }))
  .output(download)
  .handler(async ({ input, context }) => {
    await recordAudit(db(), context.actor, { action: "audit-log.export", details: input });
    const marking = await exportMarking();
    const name = `audit-log.${input.format}`;
    return input.format === "csv"
      ? new Download({ name, type: CSV_TYPE }, asCsv(input, marking))
      : new Download({ name, type: "application/jsonl" }, asJsonLines(input, marking));
  });
