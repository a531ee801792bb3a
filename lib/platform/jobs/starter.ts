import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { type Actor, OPERATOR } from "@/lib/core/access/actor";
import type { Job } from "./job-kind";

/** Whoever started a job, with the roles that they hold now: none, if their account is disabled. */
export async function currentStarter({ createdBy }: Job): Promise<Actor> {
  if (!createdBy) return OPERATOR;
  const { id, email, name, roles, disabledAt } = only(
    await db().select().from(users).where(eq(users.id, createdBy)),
  );
  return { kind: "user", id, email, name, roles: disabledAt ? [] : roles, via: "session", address: null };
}
