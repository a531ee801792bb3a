import { eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import type { Actor, UserActor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { User } from "./standing";

type Key = { id: string } | { email: string };

/** Holds the row until the transaction ends. */
export async function findUser(tx: Database, key: Key): Promise<User | undefined> {
  const matches = "id" in key ? eq(users.id, key.id) : eq(users.email, key.email);
  return (await tx.select().from(users).where(matches).for("no key update"))[0];
}

export async function requireUser(tx: Database, key: Key): Promise<User> {
  const user = await findUser(tx, key);
  if (user) return user;
  throw new Refusal("not_found", "There is no such user. `milbench user list` shows them all.");
}

export async function updateUser(tx: Database, user: User, change: Partial<User>): Promise<User> {
  return only(await tx.update(users).set(change).where(eq(users.id, user.id)).returning());
}

export const auditObject = (user: User) => ({ id: user.id, name: user.email });

export function asUser(actor: Actor): UserActor {
  if (actor.kind === "user") return actor;
  throw new Refusal("invalid", "The host's operator has no account. Sign in as a user for this.");
}

/** A token may not make credentials: they could outlast it, or hold roles that it lacks. */
export function inBrowser(actor: Actor): UserActor {
  const user = asUser(actor);
  if (user.via === "session") return user;
  throw new Refusal("forbidden", "An API token cannot do this. Sign in to the portal for it.");
}
