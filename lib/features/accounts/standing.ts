import type { users } from "@/db/schema/accounts";
import { ROLES, type Role } from "@/lib/core/access/permissions";
import type { StoredSettings } from "@/lib/features/settings";
import type { SignInSettings } from "@/lib/features/settings/schemas";
import type { Account } from "./schemas";

export type User = typeof users.$inferSelect;

export const DAY_MS = 86_400_000;
export const LOCK_WINDOW_MS = 15 * 60_000;

/** NIST SP 800-63B and the DoD's Application Security and Development STIG disagree, so a site chooses. */
export const POLICIES = {
  nist: {
    failures: 5,
    locksEnd: true,
    fourClasses: false,
    remembered: 0,
    passwordDays: Infinity,
    unusedDays: Infinity,
  },
  stig: { failures: 3, locksEnd: false, fourClasses: true, remembered: 5, passwordDays: 60, unusedDays: 35 },
};

export const UNLOCKED = { lockedAt: null, failedAttempts: [] };

export const ageOf = (moment: Date): number => Date.now() - moment.getTime();

export const inOrder = (roles: readonly Role[]): Role[] => ROLES.filter((role) => roles.includes(role));

export function isDisabled(user: User, { policy }: SignInSettings): boolean {
  return user.disabledAt !== null || ageOf(user.lastActiveAt) > POLICIES[policy].unusedDays * DAY_MS;
}

/** An administrator's lock always ends, or a stranger could lock out everyone who can unlock. */
export function isLocked(user: User, { policy }: SignInSettings): boolean {
  if (!user.lockedAt) return false;
  const ends = POLICIES[policy].locksEnd || user.roles.includes("admin");
  return !ends || ageOf(user.lockedAt) < LOCK_WINDOW_MS;
}

export function waysIn(user: User, { signIn, provider }: StoredSettings): Account["signsInWith"] {
  const ways: Account["signsInWith"] = [];
  if (signIn.passwords && user.passwordHash) ways.push("password");
  if (provider && user.oidcIssuer === provider.issuer) ways.push("oidc");
  return ways;
}

function statusOf(user: User, settings: StoredSettings): Account["status"] {
  if (isDisabled(user, settings.signIn)) return "disabled";
  if (isLocked(user, settings.signIn)) return "locked";
  return waysIn(user, settings).length ? "active" : "invited";
}

export function accountOf(user: User, settings: StoredSettings): Account {
  const { id, email, name, roles, groupRoles } = user;
  const lastSignInAt = user.lastSignInAt?.toISOString() ?? null;
  const standing = { status: statusOf(user, settings), signsInWith: waysIn(user, settings) };
  return { id, email, name, roles, groupRoles, lastSignInAt, ...standing };
}
