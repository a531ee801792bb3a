import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { apiTokens, users } from "@/db/schema/accounts";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { readSettings } from "@/lib/features/settings";
import { type AuditEntry, recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { changeAccounts, keepingAnAdministrator } from "./administrators";
import { applyGroups } from "./group-roles";
import { issueLink, withdrawLinks } from "./links";
import { usedHashes } from "./password-policy";
import { account, accountWithLink, email, label, someRoles } from "./schemas";
import { endSessions } from "./sessions";
import { accountOf, inOrder, isDisabled, UNLOCKED, type User } from "./standing";
import { auditObject, requireUser, updateUser } from "./user-rows";

const manage = operation("users:manage");
const byId = z.object({ id: z.uuid() });
const post = (verb: string, summary: string) =>
  manage.route({ method: "POST", path: `/users/{id}/${verb}`, summary });

function changeUser<Result>(id: string, work: (tx: Database, user: User) => Promise<Result>) {
  return keepingAnAdministrator("Make someone else an administrator first.", async (tx) =>
    work(tx, await requireUser(tx, { id })),
  );
}

async function recorded(tx: Database, actor: Actor, user: User, entry: AuditEntry) {
  await recordAudit(tx, actor, { ...entry, object: auditObject(user) });
  return accountOf(user, await readSettings(tx));
}

async function revokeAccess(tx: Database, user: User): Promise<void> {
  await endSessions(tx, user.id);
  await withdrawLinks(tx, user.id);
  await tx.delete(apiTokens).where(eq(apiTokens.userId, user.id));
}

export const listUsers = manage
  .route({ method: "GET", path: "/users", summary: "List the users" })
  .output(z.array(account))
  .handler(async () => {
    const settings = await readSettings();
    return (await db().select().from(users).orderBy(users.email)).map((user) => accountOf(user, settings));
  });

export const invite = manage
  .route({ method: "POST", path: "/users", summary: "Add a user, and get their one-time link" })
  .input(z.object({ email, name: label.optional(), roles: someRoles }))
  .output(accountWithLink)
  .handler(({ input, context: { actor } }) =>
    changeAccounts(async (tx) => {
      const roles = inOrder(input.roles);
      const values = { email: input.email, name: input.name || input.email, roles };
      const [user] = await tx.insert(users).values(values).onConflictDoNothing().returning();
      if (!user) {
        const message = `${input.email} already has an account. Reset it to get a new link.`;
        throw new Refusal("conflict", message, { details: { field: "email" } });
      }
      return {
        user: await recorded(tx, actor, user, { action: "user.invite", details: { roles } }),
        link: await issueLink(tx, user.id),
      };
    }),
  );

export const setRoles = manage
  .route({ method: "PUT", path: "/users/{id}/roles", summary: "Set a user's roles" })
  .input(byId.extend({ roles: someRoles }))
  .output(account)
  .handler(({ input, context: { actor } }) =>
    changeUser(input.id, async (tx, user) => {
      const mapped = user.groupRoles.find((role) => !input.roles.includes(role));
      if (mapped) {
        const message = `The ${mapped} role comes from a group at the identity provider. Change it there, or in Settings.`;
        throw new Refusal("conflict", message, { details: { field: "roles" } });
      }
      const details = { from: user.roles, to: inOrder(input.roles) };
      return recorded(tx, actor, await updateUser(tx, user, { roles: details.to }), {
        action: "user.set-roles",
        details,
      });
    }),
  );

export const reset = post(
  "reset",
  "Void a user's password, identity, sessions and tokens, and get a new link",
)
  .input(byId)
  .output(accountWithLink)
  .handler(({ input, context: { actor } }) =>
    changeUser(input.id, async (tx, user) => {
      if (isDisabled(user, (await readSettings(tx)).signIn))
        throw new Refusal("conflict", "This account is disabled. Enable it first.");
      await revokeAccess(tx, user);
      const blank = {
        passwordHash: null,
        earlierPasswordHashes: usedHashes(user),
        oidcIssuer: null,
        oidcSubject: null,
      };
      const changed = await applyGroups(
        tx,
        actor,
        await updateUser(tx, user, { ...blank, ...UNLOCKED }),
        null,
      );
      return {
        user: await recorded(tx, actor, changed, { action: "user.reset" }),
        link: await issueLink(tx, user.id),
      };
    }),
  );

export const disable = post("disable", "Disable a user, and end their sessions and tokens")
  .input(byId)
  .output(account)
  .handler(({ input, context: { actor } }) =>
    changeUser(input.id, async (tx, user) => {
      await revokeAccess(tx, user);
      return recorded(tx, actor, await updateUser(tx, user, { disabledAt: new Date() }), {
        action: "user.disable",
      });
    }),
  );

export const enable = post("enable", "Enable a disabled user")
  .input(byId)
  .output(account)
  .handler(({ input, context: { actor } }) =>
    changeUser(input.id, async (tx, user) => {
      const changed = await updateUser(tx, user, { disabledAt: null, lastActiveAt: new Date() });
      return recorded(tx, actor, changed, { action: "user.enable" });
    }),
  );

export const unlock = post("unlock", "End a lock-out")
  .input(byId)
  .output(account)
  .handler(({ input, context: { actor } }) =>
    changeUser(input.id, async (tx, user) =>
      recorded(tx, actor, await updateUser(tx, user, UNLOCKED), { action: "user.unlock" }),
    ),
  );
