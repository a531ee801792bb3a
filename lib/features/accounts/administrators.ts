import { arrayContains } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { Refusal } from "@/lib/core/errors";
import { readSettings } from "@/lib/features/settings";
import { lockUntilCommit } from "@/lib/platform/locks";
import { isDisabled, waysIn } from "./standing";

/** A transaction that takes turns with every other change to accounts or to sign-in settings. */
export function changeAccounts<Result>(work: (tx: Database) => Promise<Result>): Promise<Result> {
  return db().transaction(async (tx) => {
    await lockUntilCommit(tx, "accounts");
    return work(tx);
  });
}

export async function administrators(tx: Database): Promise<{ exist: boolean; canSignIn: boolean }> {
  const settings = await readSettings(tx);
  const all = await tx
    .select()
    .from(users)
    .where(arrayContains(users.roles, ["admin"]));
  const enabled = all.filter((user) => !isDisabled(user, settings.signIn));
  return { exist: enabled.length > 0, canSignIn: enabled.some((user) => waysIn(user, settings).length) };
}

/** Makes a change, and undoes it if it shuts out the last administrator. */
export function keepingAnAdministrator<Result>(fix: string, work: (tx: Database) => Promise<Result>) {
  return changeAccounts(async (tx) => {
    const before = await administrators(tx);
    const result = await work(tx);
    const after = await administrators(tx);
    if ((before.exist && !after.exist) || (before.canSignIn && !after.canSignIn)) {
      throw new Refusal("conflict", `This would leave no administrator who can sign in. ${fix}`);
    }
    return result;
  });
}
