import { and, desc, eq, inArray } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { sessions } from "@/db/schema/accounts";
import type { UserActor } from "@/lib/core/access/actor";
import { recordAudit } from "@/lib/platform/audit";
import { actorOf } from "./identify";
import type { User } from "./standing";
import { auditObject, updateUser } from "./user-rows";

const SESSIONS_PER_USER = 10;

export interface Arrival {
  address: string | null;
  /** Whether the consent notice was shown and accepted. */
  noticeAccepted: boolean;
}

/** Gives the new session's id. Past the limit, the longest unused session ends. */
export async function startSession(tx: Database, user: User, method: "password" | "oidc", arrival: Arrival) {
  const surplus = tx
    .select({ id: sessions.id })
    .from(sessions)
    .where(eq(sessions.userId, user.id))
    .orderBy(desc(sessions.lastActiveAt))
    .offset(SESSIONS_PER_USER - 1);
  await tx.delete(sessions).where(inArray(sessions.id, surplus));
  const now = new Date();
  const values = {
    userId: user.id,
    method,
    previousSignInAt: user.lastSignInAt,
    createdAt: now,
    lastActiveAt: now,
  };
  const session = only(await tx.insert(sessions).values(values).returning());
  await updateUser(tx, user, { lastSignInAt: now, lastActiveAt: now });
  await recordAudit(tx, actorOf(user, arrival.address), {
    action: "session.sign-in",
    object: auditObject(user),
    details: arrival.noticeAccepted ? { method, noticeAccepted: true } : { method },
  });
  return session.id;
}

export async function endSessions(tx: Database, userId: string): Promise<void> {
  await tx.delete(sessions).where(eq(sessions.userId, userId));
}

export function endSession(actor: UserActor, id: string): Promise<void> {
  return db().transaction(async (tx) => {
    await tx.delete(sessions).where(and(eq(sessions.id, id), eq(sessions.userId, actor.id)));
    await recordAudit(tx, actor, { action: "session.sign-out" });
  });
}
