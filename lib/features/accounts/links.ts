import { eq, isNull } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { oneTimeLinks } from "@/db/schema/accounts";
import { OPERATOR } from "@/lib/core/access/actor";
import { readSettings } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { portalUrl } from "@/lib/platform/environment";
import { anAdministratorCanSignIn, lockAccounts } from "./administrators";
import { hashCode, newCode } from "./secret-codes";

const LINK_HOURS = 72;

/** A new link withdraws the earlier one for the same user. */
export async function issueLink(tx: Database, userId: string | null): Promise<string> {
  const code = newCode();
  const expiresAt = new Date(Date.now() + LINK_HOURS * 3_600_000);
  await tx.delete(oneTimeLinks).where(userId ? eq(oneTimeLinks.userId, userId) : isNull(oneTimeLinks.userId));
  await tx.insert(oneTimeLinks).values({ hash: hashCode(code), userId, expiresAt });
  return `${portalUrl()}/welcome/${code}`;
}

/** Null once an administrator can sign in, or where passwords are off. */
export function issueFirstAdministratorLink(): Promise<string | null> {
  return db().transaction(async (tx) => {
    await lockAccounts(tx);
    if ((await anAdministratorCanSignIn(tx)) || !(await readSettings(tx)).signIn.passwords) return null;
    await recordAudit(tx, OPERATOR, { action: "user.first-link" });
    return issueLink(tx, null);
  });
}
