import { and, eq, gt, isNull } from "drizzle-orm";
import { db } from "@/db/client";
import { apiTokens, sessions, users } from "@/db/schema/accounts";
import type { UserActor } from "@/lib/core/access/actor";
import { readSettings } from "@/lib/features/settings";
import type { SignInSettings } from "@/lib/features/settings/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { hashCode } from "./secret-codes";
import { isDisabled, type User } from "./standing";

type Session = typeof sessions.$inferSelect;

export function actorOf(user: User, address: string | null): UserActor {
  const { id, email, name, roles } = user;
  return { kind: "user", id, email, name, roles, via: "session", address };
}

/** When a session ends, in milliseconds: if it is left alone, and at the latest. */
function deadlinesOf(session: Session, user: User, limits: SignInSettings) {
  const minutes = user.roles.includes("admin") ? limits.adminIdleMinutes : limits.idleMinutes;
  return {
    idle: session.lastActiveAt.getTime() + minutes * 60_000,
    absolute: session.createdAt.getTime() + limits.sessionHours * 3_600_000,
  };
}

/** Looking at a session never prolongs it, so polling and streams do not count as activity. */
export async function findSession(id: string, address: string | null) {
  const [[found], { signIn }] = await Promise.all([
    db()
      .select({ session: sessions, user: users })
      .from(sessions)
      .innerJoin(users, eq(users.id, sessions.userId))
      .where(and(eq(sessions.id, id), isNull(users.disabledAt))),
    readSettings(),
  ]);
  if (!found) return null;
  const actor = { ...actorOf(found.user, address), sessionId: id };
  const deadlines = deadlinesOf(found.session, found.user, signIn);
  if (Date.now() < Math.min(deadlines.idle, deadlines.absolute)) return { ...found, actor, deadlines };
  await db().transaction(async (tx) => {
    const ended = await tx.delete(sessions).where(eq(sessions.id, id)).returning();
    const limit = deadlines.idle < deadlines.absolute ? "idle" : "absolute";
    if (ended.length) await recordAudit(tx, actor, { action: "session.time-out", details: { limit } });
  });
  return null;
}

export async function identifyToken(token: string, address: string | null): Promise<UserActor | null> {
  const now = new Date();
  const [found] = await db()
    .select({ token: apiTokens, user: users })
    .from(apiTokens)
    .innerJoin(users, eq(users.id, apiTokens.userId))
    .where(and(eq(apiTokens.hash, hashCode(token)), gt(apiTokens.expiresAt, now)));
  if (!found || isDisabled(found.user, (await readSettings()).signIn)) return null;
  if (now.getTime() - (found.token.lastUsedAt?.getTime() ?? 0) > 60_000) {
    await db().update(apiTokens).set({ lastUsedAt: now }).where(eq(apiTokens.id, found.token.id));
    await db().update(users).set({ lastActiveAt: now }).where(eq(users.id, found.user.id));
  }
  const roles = found.user.roles.filter((role) => found.token.roles.includes(role));
  return { ...actorOf(found.user, address), roles, via: "token" };
}
