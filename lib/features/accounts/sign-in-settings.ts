import { eq, isNotNull } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/client";
import { sessions, users } from "@/db/schema/accounts";
import type { Actor } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { describeSettings, readSettings, type StoredSettings, writeSetting } from "@/lib/features/settings";
import { provider, signInSettings, siteSettings } from "@/lib/features/settings/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { encrypt } from "@/lib/platform/secrets";
import { keepingAnAdministrator } from "./administrators";
import { checkIssuer } from "./check-issuer";
import { applyGroups } from "./group-roles";

const manage = operation("settings:manage");
const PASSWORDS_FIRST = "Turn passwords on, and have an administrator set one, first.";

async function setProvider(tx: Database, actor: Actor, next: StoredSettings["provider"]) {
  const earlier = (await readSettings(tx)).provider;
  await writeSetting(tx, "provider", next);
  if (earlier?.issuer !== next?.issuer) await tx.delete(sessions).where(eq(sessions.method, "oidc"));
  // A change to the mapping takes effect at once, by the groups that each user last had.
  const connected = await tx.select().from(users).where(isNotNull(users.oidcIssuer));
  for (const user of connected) await applyGroups(tx, actor, user, next);
  return describeSettings(tx);
}

export const saveSignIn = manage
  .route({ method: "PUT", path: "/settings/sign-in", summary: "Set the password policy and the time-outs" })
  .input(signInSettings)
  .output(siteSettings)
  .handler(({ input, context: { actor } }) =>
    keepingAnAdministrator(
      "Set up an identity provider, and connect your account to it on the Account page, first.",
      async (tx) => {
        const { signIn, provider } = await readSettings(tx);
        if (!input.passwords && !provider) {
          throw new Refusal("conflict", "Set up an identity provider before you turn passwords off.");
        }
        await writeSetting(tx, "signIn", input);
        if (!input.passwords) await tx.delete(sessions).where(eq(sessions.method, "password"));
        await recordAudit(tx, actor, { action: "settings.sign-in", details: { from: signIn, to: input } });
        return describeSettings(tx);
      },
    ),
  );

export const saveProvider = manage
  .route({ method: "PUT", path: "/settings/provider", summary: "Set the OpenID Connect provider" })
  .input(
    provider.extend({
      clientSecret: z.string().trim().max(2000).optional().describe("Leave out to keep the stored one."),
    }),
  )
  .output(siteSettings)
  .handler(async ({ input: { clientSecret, ...given }, context: { actor } }) => {
    const shown = { ...given, issuer: await checkIssuer(given.issuer) };
    return keepingAnAdministrator(`Keep a group with the admin role. ${PASSWORDS_FIRST}`, async (tx) => {
      const earlier = (await readSettings(tx)).provider;
      // A stored secret never goes to an address that it was not entered for.
      const kept = earlier?.issuer === shown.issuer && earlier.clientId === shown.clientId;
      const encryptedSecret = clientSecret ? encrypt(clientSecret) : kept && earlier.encryptedSecret;
      if (!encryptedSecret) {
        const message =
          "Enter the client secret. It is needed again whenever the issuer or client ID changes.";
        throw invalidField("clientSecret", message);
      }
      await recordAudit(tx, actor, {
        action: "settings.provider",
        details: { ...shown, newSecret: !!clientSecret },
      });
      return setProvider(tx, actor, { ...shown, encryptedSecret });
    });
  });

export const removeProvider = manage
  .route({ method: "DELETE", path: "/settings/provider", summary: "Stop using the OpenID Connect provider" })
  .output(siteSettings)
  .handler(({ context: { actor } }) =>
    keepingAnAdministrator(PASSWORDS_FIRST, async (tx) => {
      await recordAudit(tx, actor, { action: "settings.remove-provider" });
      return setProvider(tx, actor, null);
    }),
  );
