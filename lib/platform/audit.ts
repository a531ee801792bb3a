import type { Database } from "@/db/client";
import { storable } from "@/db/rows";
import { auditLog } from "@/db/schema/audit-log";
import { type Actor, nameOf, userIdOf } from "@/lib/core/access/actor";

/** Someone who is not the author of a request: a visitor at the sign-in page, or a job acting for its starter. */
export interface Bystander {
  kind: "other";
  name: string;
  id?: string | null;
  address?: string | null;
}

export interface AuditEntry {
  /** Noun and verb, such as "evaluation.cancel". */
  action: string;
  object?: { id: string | number; name?: string };
  outcome?: "done" | "refused";
  /** Never a secret, a question or an answer. */
  details?: Record<string, unknown>;
}

/** Pass the change's own transaction, so that neither is kept without the other. */
export async function recordAudit(tx: Database, who: Actor | Bystander, entry: AuditEntry): Promise<void> {
  const cleaned = JSON.stringify(entry.details ?? {}, (_, value) =>
    typeof value === "string" ? storable(value) : value,
  );
  await tx.insert(auditLog).values({
    actorId: who.kind === "other" ? who.id : userIdOf(who),
    actor: storable(who.kind === "other" ? who.name : nameOf(who)),
    address: who.kind === "operator" ? null : who.address,
    action: entry.action,
    objectId: entry.object && storable(String(entry.object.id)),
    objectName: entry.object?.name && storable(entry.object.name),
    outcome: entry.outcome ?? "done",
    details: JSON.parse(cleaned),
  });
}
