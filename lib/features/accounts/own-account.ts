import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { sessions, users } from "@/db/schema/accounts";
import type { Actor, UserActor } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { readSettings } from "@/lib/features/settings";
import type { SignInSettings } from "@/lib/features/settings/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { findSession } from "./identify";
import { HANDOVER_MS, issueCode, withdrawLinks } from "./links";
import { newPassword, passwordRule, requirePasswordsOn } from "./password-policy";
import { withPassword } from "./password-sign-in";
import { account, type SessionTimes, sessionTimes } from "./schemas";
import { accountOf, type User } from "./standing";
import { asUser, auditObject, inBrowser, requireUser, updateUser } from "./user-rows";

const own = operation("account:own");
const typed = z.string().max(1024);

/** A browser left open is not enough to change how its user signs in. */
async function confirmed<Result>(
  actor: UserActor,
  { action, currentPassword }: { action: string; currentPassword: string },
  then: (tx: Database, user: User, settings: SignInSettings) => Promise<Result>,
): Promise<Result> {
  requirePasswordsOn((await readSettings()).signIn);
  const result = await withPassword(
    { email: actor.email, address: actor.address, password: currentPassword, action },
    then,
  );
  if (result !== null) return result;
  throw invalidField("currentPassword", "This is not your current password, or the account is locked.");
}

async function timesOf(actor: Actor): Promise<SessionTimes> {
  const { sessionId, address } = inBrowser(actor);
  const session = sessionId && (await findSession(sessionId, address));
  if (!session) throw new Refusal("conflict", "This session has ended. Sign in again.");
  const left = (deadline: number) => (deadline - Date.now()) / 1000;
  return { idleSeconds: left(session.deadlines.idle), absoluteSeconds: left(session.deadlines.absolute) };
}

export const me = own
  .route({
    method: "GET",
    path: "/account",
    summary: "Describe your account, with the roles that this call holds",
  })
  .output(
    account.extend({
      previousSignInAt: z.iso.datetime().nullable(),
      passwordRule: z.string(),
      providerLabel: z.string().nullable(),
    }),
  )
  .handler(async ({ context }) => {
    const { id, roles, sessionId, address } = asUser(context.actor);
    const settings = await readSettings();
    const session = sessionId ? await findSession(sessionId, address) : null;
    return {
      ...accountOf(session?.user ?? (await requireUser(db(), { id })), settings),
      roles,
      previousSignInAt: session?.session.previousSignInAt?.toISOString() ?? null,
      passwordRule: passwordRule(settings.signIn),
      providerLabel: settings.provider?.label ?? null,
    };
  });

export const session = own
  .route({ method: "GET", path: "/account/session", summary: "See when your browser session ends" })
  .output(sessionTimes)
  .handler(({ context }) => timesOf(context.actor));

export const keepAlive = own
  .route({
    method: "POST",
    path: "/account/session/activity",
    summary: "Restart your browser session's idle time",
  })
  .output(sessionTimes)
  .handler(async ({ context: { actor } }) => {
    const { id, sessionId } = inBrowser(actor);
    const now = { lastActiveAt: new Date() };
    if (sessionId) await db().update(sessions).set(now).where(eq(sessions.id, sessionId));
    await db().update(users).set(now).where(eq(users.id, id));
    return timesOf(actor);
  });

export const changePassword = own
  .route({
    method: "PUT",
    path: "/account/password",
    summary: "Change your password, and end your other sessions",
  })
  .input(z.object({ currentPassword: typed, password: typed }))
  .output(z.object({ changed: z.literal(true) }))
  .handler(({ input, context }) => {
    const actor = inBrowser(context.actor);
    const action = "user.change-password";
    return confirmed(actor, { ...input, action }, async (tx, user, settings) => {
      await updateUser(tx, user, await newPassword(input.password, user, settings));
      const others = actor.sessionId ? ne(sessions.id, actor.sessionId) : undefined;
      await tx.delete(sessions).where(and(eq(sessions.userId, user.id), others));
      await withdrawLinks(tx, user.id);
      await recordAudit(tx, actor, { action, object: auditObject(user) });
      return { changed: true as const };
    });
  });

export const connectProvider = own
  .route({
    method: "POST",
    path: "/account/provider",
    summary: "Begin to connect your account to the identity provider",
  })
  .input(z.object({ currentPassword: typed }))
  .output(z.object({ linkCode: z.string() }))
  .handler(({ input, context }) => {
    const actor = inBrowser(context.actor);
    const action = "user.begin-connecting";
    return confirmed(actor, { ...input, action }, async (tx, user) => {
      await recordAudit(tx, actor, { action, object: auditObject(user) });
      return { linkCode: await issueCode(tx, user.id, HANDOVER_MS) };
    });
  });
