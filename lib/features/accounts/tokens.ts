import { and, desc, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { apiTokens } from "@/db/schema/accounts";
import type { Actor } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { readSettings } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { type ApiToken, apiToken, email, label, someRoles } from "./schemas";
import { hashCode, newCode } from "./secret-codes";
import { ageOf, DAY_MS, inOrder, isDisabled } from "./standing";
import { asUser, inBrowser, requireUser } from "./user-rows";

const TOKENS_PER_USER = 100;
const LIFE = "A token lasts from 1 to 365 days.";

const request = z.object({
  name: label.min(1, "Name the token after what will use it."),
  days: z.int(LIFE).min(1, LIFE).max(365, LIFE).default(90),
  roles: someRoles.optional().describe("All of the owner's roles when left out."),
});
const newToken = apiToken.extend({ token: z.string().describe("Shown only this once.") });

function describe({ id, name, roles, expiresAt, lastUsedAt }: typeof apiTokens.$inferSelect): ApiToken {
  const times = { expiresAt: expiresAt.toISOString(), lastUsedAt: lastUsedAt?.toISOString() ?? null };
  return { id, name, roles, expired: ageOf(expiresAt) >= 0, ...times };
}

function issueToken(actor: Actor, key: { id: string } | { email: string }, asked: z.infer<typeof request>) {
  return db().transaction(async (tx) => {
    const owner = await requireUser(tx, key);
    if (isDisabled(owner, (await readSettings(tx)).signIn))
      throw new Refusal("conflict", "This account is disabled. Enable it first.");
    const roles = inOrder(asked.roles ?? owner.roles);
    const lacking = roles.find((role) => !owner.roles.includes(role));
    if (lacking) {
      const message = `A token cannot hold the ${lacking} role, because its owner does not.`;
      throw invalidField("roles", message);
    }
    const live = and(eq(apiTokens.userId, owner.id), gt(apiTokens.expiresAt, new Date()));
    if ((await tx.$count(apiTokens, live)) >= TOKENS_PER_USER) {
      throw new Refusal("conflict", `A user can hold ${TOKENS_PER_USER} tokens. Revoke one first.`);
    }
    const token = `milbench_${newCode()}`;
    const expiresAt = new Date(Date.now() + asked.days * DAY_MS);
    const values = { userId: owner.id, name: asked.name, hash: hashCode(token), roles, expiresAt };
    const row = only(await tx.insert(apiTokens).values(values).returning());
    await recordAudit(tx, actor, {
      action: "token.create",
      object: row,
      details: { owner: owner.email, roles, expiresAt },
    });
    return { ...describe(row), token };
  });
}

export const listTokens = operation("account:own")
  .route({ method: "GET", path: "/account/tokens", summary: "List your API tokens" })
  .output(z.array(apiToken))
  .handler(async ({ context }) => {
    const own = eq(apiTokens.userId, asUser(context.actor).id);
    return (await db().select().from(apiTokens).where(own).orderBy(desc(apiTokens.createdAt))).map(describe);
  });

export const createToken = operation("account:own")
  .route({ method: "POST", path: "/account/tokens", summary: "Make an API token (browser sessions only)" })
  .input(request)
  .output(newToken)
  .handler(({ input, context: { actor } }) => issueToken(actor, { id: inBrowser(actor).id }, input));

export const createTokenFor = operation("host:operate")
  .route({ method: "POST", path: "/tokens", summary: "Make an API token for any user" })
  .input(request.extend({ email }))
  .output(newToken)
  .handler(({ input, context: { actor } }) => issueToken(actor, { email: input.email }, input));

export const revokeToken = operation("account:own")
  .route({ method: "DELETE", path: "/account/tokens/{id}", summary: "Revoke an API token of yours" })
  .input(z.object({ id: z.uuid() }))
  .output(apiToken)
  .handler(({ input, context: { actor } }) =>
    db().transaction(async (tx) => {
      const own = actor.kind === "user" ? eq(apiTokens.userId, actor.id) : undefined;
      const [row] = await tx
        .delete(apiTokens)
        .where(and(eq(apiTokens.id, input.id), own))
        .returning();
      if (!row) throw new Refusal("not_found", "You have no token with this id.");
      await recordAudit(tx, actor, { action: "token.revoke", object: row });
      return describe(row);
    }),
  );
