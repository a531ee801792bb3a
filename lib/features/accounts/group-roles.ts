import type { Database } from "@/db/client";
import type { Actor } from "@/lib/core/access/actor";
import type { Role } from "@/lib/core/access/permissions";
import type { Provider } from "@/lib/features/settings/schemas";
import { type Bystander, recordAudit } from "@/lib/platform/audit";
import { inOrder, type User } from "./standing";
import { auditObject, updateUser } from "./user-rows";

export function rolesOfGroups(groups: string[], provider: Provider | null): Role[] {
  return inOrder(provider?.groups.flatMap(({ group, roles }) => (groups.includes(group) ? roles : [])) ?? []);
}

/** Brings the roles that come from groups up to date. Those that an administrator gave by hand stay. */
export async function applyGroups(
  tx: Database,
  who: Actor | Bystander,
  user: User,
  provider: Provider | null,
) {
  const byHand = user.roles.filter((role) => !user.groupRoles.includes(role));
  const mapped = user.oidcIssuer === provider?.issuer ? rolesOfGroups(user.groups, provider) : [];
  const groupRoles = mapped.filter((role) => !byHand.includes(role));
  const roles = inOrder([...byHand, ...groupRoles]);
  if (roles.join() === inOrder(user.roles).join()) return user;
  const details = { from: user.roles, to: roles, cause: "groups" };
  await recordAudit(tx, who, { action: "user.set-roles", object: auditObject(user), details });
  return updateUser(tx, user, { roles, groupRoles });
}
