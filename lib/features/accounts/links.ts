import { and, eq, gt, isNull } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { oneTimeLinks } from "@/db/schema/accounts";
import { OPERATOR } from "@/lib/core/access/actor";
import { readSettings } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { servedUrl } from "@/lib/platform/served-url";
import { administrators, changeAccounts } from "./administrators";
import { hashCode, newCode } from "./secret-codes";
import { DAY_MS, isDisabled, type User } from "./standing";
import { requireUser } from "./user-rows";

const INVITATION_MS = 3 * DAY_MS;
/** For a link that the user's own browser follows at once. */
export const HANDOVER_MS = 15 * 60_000;

export async function withdrawLinks(tx: Database, userId: string | null): Promise<void> {
  await tx.delete(oneTimeLinks).where(userId ? eq(oneTimeLinks.userId, userId) : isNull(oneTimeLinks.userId));
}

/** A new code withdraws the earlier one for the same user. */
export async function issueCode(tx: Database, userId: string | null, lifeMs: number): Promise<string> {
  const code = newCode();
  await withdrawLinks(tx, userId);
  await tx
    .insert(oneTimeLinks)
    .values({ hash: hashCode(code), userId, expiresAt: new Date(Date.now() + lifeMs) });
  return code;
}

export async function issueLink(tx: Database, userId: string | null): Promise<string> {
  return `${await servedUrl(tx)}/welcome/${await issueCode(tx, userId, INVITATION_MS)}`;
}

/** Null once an administrator can sign in, or where passwords are off. */
export function issueFirstAdministratorLink(): Promise<string | null> {
  return changeAccounts(async (tx) => {
    if ((await administrators(tx)).canSignIn || !(await readSettings(tx)).signIn.passwords) return null;
    await recordAudit(tx, OPERATOR, { action: "user.first-link" });
    return issueLink(tx, null);
  });
}

/** Whom a link is for, `user` being null for the first administrator. Null if it no longer works. */
export async function findLink(tx: Database, code: string): Promise<{ user: User | null } | null> {
  const [link] = await tx
    .select()
    .from(oneTimeLinks)
    .where(and(eq(oneTimeLinks.hash, hashCode(code)), gt(oneTimeLinks.expiresAt, new Date())));
  if (!link) return null;
  if (!link.userId) return (await administrators(tx)).canSignIn ? null : { user: null };
  const user = await requireUser(tx, { id: link.userId });
  return isDisabled(user, (await readSettings(tx)).signIn) ? null : { user };
}

export async function describeLink(code: string): Promise<{ email: string | null } | null> {
  const link = await findLink(db(), code);
  return link && { email: link.user?.email ?? null };
}
