import type { z } from "zod";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { ROLES } from "@/lib/core/access/permissions";
import { invalidField, Refusal } from "@/lib/core/errors";
import { readSettings } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { changeAccounts } from "./administrators";
import { actorOf } from "./identify";
import { findLink, withdrawLinks } from "./links";
import { newPassword } from "./password-policy";
import { type linkRedemption, PROVIDER_REFUSALS } from "./schemas";
import { endSessions } from "./sessions";
import type { User } from "./standing";
import { auditObject, findUser, updateUser } from "./user-rows";

type Redemption = z.infer<typeof linkRedemption>;

async function linkOwner(tx: Database, code: string): Promise<User | null> {
  const link = await findLink(tx, code);
  if (!link) throw new Refusal("not_found", PROVIDER_REFUSALS["spent-link"]);
  return link.user;
}

/** The link came from the host's console, so it may also take over an account that was added there. */
async function makeFirstAdministrator(tx: Database, email: string, name: string | undefined): Promise<User> {
  const standing = { roles: [...ROLES], groupRoles: [], disabledAt: null, lastActiveAt: new Date() };
  await withdrawLinks(tx, null);
  const existing = await findUser(tx, { email });
  if (existing) return updateUser(tx, existing, { ...standing, name: name || existing.name });
  return only(
    await tx
      .insert(users)
      .values({ email, name: name || email, ...standing })
      .returning(),
  );
}

/** Sets the password that a one-time link allows, and gives the email address to sign in with. */
export async function redeemLink(given: Redemption, address: string | null): Promise<string> {
  const owner = await linkOwner(db(), given.code);
  const email = owner?.email ?? given.email;
  if (!email) throw invalidField("email", "Enter your email address.");
  const password = await newPassword(given.password, owner ?? { email }, (await readSettings()).signIn);
  return changeAccounts(async (tx) => {
    // Looked up again, in turn, so that a link sent twice at once works once.
    const user = (await linkOwner(tx, given.code)) ?? (await makeFirstAdministrator(tx, email, given.name));
    await updateUser(tx, user, password);
    await withdrawLinks(tx, user.id);
    await endSessions(tx, user.id);
    const action = owner ? "user.set-password" : "user.first-administrator";
    await recordAudit(tx, actorOf(user, address), { action, object: auditObject(user) });
    return email;
  });
}
