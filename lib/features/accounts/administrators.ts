import { and, arrayContains, isNull, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { readSettings } from "@/lib/features/settings";

/** Makes changes to accounts and to sign-in settings take turns, until the transaction ends. */
export async function lockAccounts(tx: Database): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('accounts'))`);
}

export async function anAdministratorCanSignIn(tx: Database): Promise<boolean> {
  const { signIn, provider } = await readSettings(tx);
  const administrators = await tx
    .select()
    .from(users)
    .where(and(arrayContains(users.roles, ["admin"]), isNull(users.disabledAt)));
  return administrators.some(
    (user) => (signIn.passwords && user.passwordHash) || user.oidcIssuer === provider?.issuer,
  );
}
