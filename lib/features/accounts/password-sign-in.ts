import { type Database, db } from "@/db/client";
import { storable } from "@/db/rows";
import { Refusal } from "@/lib/core/errors";
import { readSettings } from "@/lib/features/settings";
import type { SignInSettings } from "@/lib/features/settings/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { HANDOVER_MS, issueCode } from "./links";
import { hashPassword, isOutdated, passwordMatches } from "./password-hash";
import { type Arrival, startSession } from "./sessions";
import {
  ageOf,
  DAY_MS,
  isDisabled,
  isLocked,
  LOCK_WINDOW_MS,
  POLICIES,
  UNLOCKED,
  type User,
} from "./standing";
import { auditObject, findUser, updateUser } from "./user-rows";

// One message for every cause, so that it tells a stranger nothing about an account.
const FAILED = "The email address or password is wrong, or the account is locked or disabled.";

interface Attempt {
  email: string;
  password: string;
  address: string | null;
  action: string;
}

function obstacle(user: User, settings: SignInSettings): string | undefined {
  if (!settings.passwords) return "passwords are off";
  if (isDisabled(user, settings)) return "disabled";
  if (isLocked(user, settings)) return "locked";
  return user.passwordHash ? undefined : "no password";
}

async function countFailure(tx: Database, user: User, settings: SignInSettings): Promise<boolean> {
  const failedAttempts = [...user.failedAttempts.filter((at) => ageOf(at) < LOCK_WINDOW_MS), new Date()];
  const locks = failedAttempts.length >= POLICIES[settings.policy].failures;
  await updateUser(tx, user, locks ? { failedAttempts: [], lockedAt: new Date() } : { failedAttempts });
  return locks;
}

/**
 * Runs `then` if the password is right; otherwise counts the failure and gives null. The verdict is
 * reached while the user's row is held, so guesses sent together get no more tries than guesses in turn.
 */
export async function withPassword<Result>(
  { email, password, address, action }: Attempt,
  then: (tx: Database, user: User, settings: SignInSettings) => Promise<Result>,
): Promise<Result | null> {
  const key = { email: storable(email) };
  const hash = (await findUser(db(), key))?.passwordHash;
  const right = await passwordMatches(password, hash);
  return db().transaction(async (tx) => {
    const { signIn } = await readSettings(tx);
    const user = await findUser(tx, key);
    const barred = user ? obstacle(user, signIn) : "no such account";
    if (user && !barred && right && user.passwordHash === hash) {
      return then(tx, await updateUser(tx, user, UNLOCKED), signIn);
    }
    // An unknown name is not recorded: it may be a password typed into the wrong field.
    const who = { kind: "other", name: user?.email ?? "unknown", id: user?.id, address } as const;
    const object = user && auditObject(user);
    await recordAudit(tx, who, {
      action,
      object,
      outcome: "refused",
      details: { reason: barred ?? "wrong password" },
    });
    if (user && !barred && (await countFailure(tx, user, signIn)))
      await recordAudit(tx, who, { action: "user.lock", object });
    return null;
  });
}

/** Gives a session's id. An expired password is refused with the code of a link that sets a new one. */
export async function signInWithPassword(
  given: { email: string; password: string },
  arrival: Arrival,
): Promise<string> {
  const attempt = { ...given, address: arrival.address, action: "session.sign-in" };
  const result = await withPassword(attempt, async (tx, user, { policy }) => {
    if (user.passwordSetAt && ageOf(user.passwordSetAt) > POLICIES[policy].passwordDays * DAY_MS) {
      const details = { linkCode: await issueCode(tx, user.id, HANDOVER_MS) };
      return new Refusal("conflict", "Your password has expired. Choose a new one.", { details });
    }
    if (isOutdated(user.passwordHash ?? ""))
      await updateUser(tx, user, { passwordHash: await hashPassword(given.password) });
    return startSession(tx, user, "password", arrival);
  });
  if (typeof result === "string") return result;
  throw result ?? new Refusal("unauthenticated", FAILED);
}
