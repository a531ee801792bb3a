import { eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { only } from "@/db/rows";
import { servers } from "@/db/schema/models";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { encrypt } from "@/lib/platform/secrets";
import { readServer, type Server, serverAt } from "./registry";

export const NO_REQUEST = { proposedAt: null, clearanceAskedAt: null, askedBy: null, note: null };

export async function requireNewUrl(tx: Database, url: string): Promise<void> {
  const known = await serverAt(url, tx);
  if (!known) return;
  const state = known.proposedAt ? "proposed, and waits for an administrator's approval" : "registered";
  throw new Refusal("conflict", `${url} is already ${state}.`, {
    details: { field: "url", serverId: known.id },
  });
}

export const sealKey = (key: string | null | undefined) => (key ? encrypt(key) : null);

export function auditServer(tx: Database, actor: Actor, action: string, server: Server, details = {}) {
  return recordAudit(tx, actor, { action, object: { id: server.id, name: server.url }, details });
}

export async function insertServer(
  tx: Database,
  actor: Actor,
  url: string,
  key: string | null,
): Promise<Server> {
  const server = only(
    await tx
      .insert(servers)
      .values({ url, encryptedKey: sealKey(key) })
      .returning(),
  );
  await auditServer(tx, actor, "server.add", server, { hasKey: Boolean(key) });
  return server;
}

export async function changeServer(tx: Database, id: string, values: Partial<Server>): Promise<Server> {
  return only(await tx.update(servers).set(values).where(eq(servers.id, id)).returning());
}

/** What was learnt or decided about one address must not be stored against another. */
export async function rereadServer(tx: Database, seen: { id: string; url?: string }): Promise<Server> {
  const server = await readServer(seen.id, tx);
  if (seen.url === undefined || server.url === seen.url) return server;
  throw new Refusal(
    "conflict",
    `This server's URL has just been changed to ${server.url}. Check it, and try again.`,
  );
}
