import { and, eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { only, storable } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { readSettings } from "@/lib/features/settings";
import type { Provider } from "@/lib/features/settings/schemas";
import { type Bystander, recordAudit } from "@/lib/platform/audit";
import { changeAccounts } from "./administrators";
import { applyGroups, rolesOfGroups } from "./group-roles";
import { findLink, withdrawLinks } from "./links";
import type { ProviderRefusal } from "./schemas";
import { type Arrival, startSession } from "./sessions";
import { isDisabled, type User } from "./standing";
import { auditObject, findUser, updateUser } from "./user-rows";

type Claims = Record<string, unknown>;
type Identity = ReturnType<typeof identityOf>;

function identityOf(claims: Claims, { issuer, groupsClaim }: Provider) {
  const text = (name: string) => (typeof claims[name] === "string" ? storable(claims[name]) : "");
  // Keycloak nests its roles (realm_access.roles); other providers name claims by URLs, dots and all.
  const found =
    claims[groupsClaim] ?? groupsClaim.split(".").reduce<unknown>((at, key) => Object(at)[key], claims);
  const groups = [found].flat().flatMap((group) => (typeof group === "string" ? storable(group) : []));
  const email = (text("email") || text("preferred_username") || text("sub")).toLowerCase().slice(0, 254);
  const name = (text("name") || email).slice(0, 100);
  return { oidcIssuer: issuer, oidcSubject: text("sub"), groups, email, name };
}

/** An identity is its issuer and subject. An email address never leads to an existing account. */
async function accountFor(
  tx: Database,
  identity: Identity,
  visit: { who: Bystander; provider: Provider; linkCode?: string },
): Promise<User | ProviderRefusal> {
  const { oidcIssuer, oidcSubject, groups } = identity;
  const [known] = await tx
    .select()
    .from(users)
    .where(and(eq(users.oidcIssuer, oidcIssuer), eq(users.oidcSubject, oidcSubject)));
  const details = { issuer: oidcIssuer, subject: oidcSubject };
  if (visit.linkCode) {
    const invited = (await findLink(tx, visit.linkCode))?.user;
    if (!invited) return "spent-link";
    if (known && known.id !== invited.id) return "identity-taken";
    await withdrawLinks(tx, invited.id);
    await recordAudit(tx, visit.who, {
      action: "user.connect-provider",
      object: auditObject(invited),
      details,
    });
    return updateUser(tx, invited, { oidcIssuer, oidcSubject, groups });
  }
  if (known) return updateUser(tx, known, { groups });
  if (!rolesOfGroups(groups, visit.provider).length) return "no-role";
  if (await findUser(tx, { email: identity.email })) return "email-taken";
  const user = only(
    await tx
      .insert(users)
      .values({ ...identity, roles: [] })
      .returning(),
  );
  await recordAudit(tx, visit.who, { action: "user.create", object: auditObject(user), details });
  return user;
}

/** `claims` are those that `issuer` vouched for. A link's code connects them to the link's account. */
export function signInWithProvider(
  { issuer, claims, linkCode }: { issuer: string; claims: Claims; linkCode?: string },
  arrival: Arrival,
): Promise<{ sessionId: string } | { refused: ProviderRefusal }> {
  return changeAccounts(async (tx) => {
    const { provider, signIn } = await readSettings(tx);
    if (provider?.issuer !== issuer || !claims.sub) return { refused: "no-role" };
    const identity = identityOf(claims, provider);
    const who: Bystander = { kind: "other", name: identity.email, address: arrival.address };
    async function refuse(reason: ProviderRefusal) {
      const details = {
        method: "oidc",
        reason,
        subject: identity.oidcSubject,
        groups: identity.groups.slice(0, 50),
      };
      await recordAudit(tx, who, { action: "session.sign-in", outcome: "refused", details });
      return { refused: reason };
    }
    const found = await accountFor(tx, identity, { who, provider, linkCode });
    if (typeof found === "string") return refuse(found);
    const user = await applyGroups(tx, who, found, provider);
    if (isDisabled(user, signIn)) return refuse("disabled");
    if (!user.roles.length) return refuse("no-role");
    return { sessionId: await startSession(tx, user, "oidc", arrival) };
  });
}
