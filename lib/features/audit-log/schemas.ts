import { z } from "zod";

const day = z.iso.date("Write the date as 2027-01-31.");

export const auditFilter = z.object({
  text: z.string().trim().max(200).optional().describe("Every word must occur somewhere in the record."),
  outcome: z.enum(["done", "refused"]).optional(),
  from: day.optional().describe("The first day, in UTC."),
  to: day.optional().describe("The last day, in UTC."),
});

export const auditRecord = z.object({
  id: z.number(),
  at: z.iso.datetime(),
  actorId: z.string().nullable(),
  actor: z.string(),
  address: z.string().nullable(),
  action: z.string(),
  objectId: z.string().nullable(),
  objectName: z.string().nullable(),
  outcome: z.enum(["done", "refused"]),
  details: z.record(z.string(), z.unknown()),
});

export type AuditFilter = z.infer<typeof auditFilter>;
export type AuditRecord = z.infer<typeof auditRecord>;
