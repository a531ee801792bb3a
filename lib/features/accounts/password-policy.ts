import { invalidField, Refusal } from "@/lib/core/errors";
import type { SignInSettings } from "@/lib/features/settings/schemas";
import { hashPassword, passwordMatches } from "./password-hash";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "./schemas";
import { POLICIES, UNLOCKED, type User } from "./standing";

const RUNS = [
  "abcdefghijklmnopqrstuvwxyz",
  "0123456789",
  "qwertyuiopasdfghjklzxcvbnm",
  "1qaz2wsx3edc4rfv5tgb6yhn",
];
const CLASSES = [/\p{Lu}/u, /\p{Ll}/u, /\p{N}/u, /[^\p{L}\p{N}]/u];

type Owner = Pick<User, "email"> & Partial<User>;

/** Few listed passwords are 15 characters long, so the usual ways of stretching one are undone first. */
async function isGuessable(password: string, email: string): Promise<boolean> {
  const { dictionary } = await import("@zxcvbn-ts/language-common");
  const known = new Set([...dictionary["passwords-common"], "milbench", email, email.split("@")[0]]);
  const whole = password.normalize("NFKC").toLowerCase();
  const unpadded = whole.replace(/^\P{L}+|\P{L}+$/gu, "");
  return [whole, unpadded].filter(Boolean).some((text) => {
    const unit = text.match(/^(.+?)\1+$/su)?.[1];
    const isRun = text.length > 5 && RUNS.some((run) => run.repeat(8).includes(text));
    return isRun || known.has(text) || (unit !== undefined && (unit.length < 6 || known.has(unit)));
  });
}

export function passwordRule({ policy }: SignInSettings): string {
  const length = `At least ${MIN_PASSWORD_LENGTH} characters`;
  return POLICIES[policy].fourClasses
    ? `${length}, with an upper-case letter, a lower-case letter, a digit and a symbol.`
    : `${length}. A few unrelated words work well.`;
}

async function objection(password: string, owner: Owner, used: string[], settings: SignInSettings) {
  const { fourClasses, remembered } = POLICIES[settings.policy];
  const { length } = [...password];
  if (length < MIN_PASSWORD_LENGTH)
    return `Use at least ${MIN_PASSWORD_LENGTH} characters; this has ${length}.`;
  if (length > MAX_PASSWORD_LENGTH) return `Use at most ${MAX_PASSWORD_LENGTH} characters.`;
  if (fourClasses && !CLASSES.every((kind) => kind.test(password))) {
    return "Use an upper-case letter, a lower-case letter, a digit and a symbol.";
  }
  if (await isGuessable(password, owner.email))
    return "This password is too easy to guess. Try a few unrelated words.";
  const repeats = await Promise.all(used.slice(0, remembered).map((hash) => passwordMatches(password, hash)));
  return repeats.includes(true) ? `Choose a password that is not one of your last ${remembered}.` : undefined;
}

export function usedHashes(owner: Owner): string[] {
  const hashes = [owner.passwordHash, ...(owner.earlierPasswordHashes ?? [])];
  return hashes.filter((hash) => typeof hash === "string").slice(0, POLICIES.stig.remembered);
}

export function requirePasswordsOn({ passwords }: SignInSettings): void {
  if (!passwords) throw new Refusal("forbidden", "Passwords are turned off here. Use the identity provider.");
}

/** Checks a new password, and gives the change to the user's row that sets it. */
export async function newPassword(password: string, owner: Owner, settings: SignInSettings) {
  requirePasswordsOn(settings);
  const used = usedHashes(owner);
  const problem = await objection(password, owner, used, settings);
  if (problem) throw invalidField("password", problem);
  const passwordHash = await hashPassword(password);
  return { passwordHash, passwordSetAt: new Date(), earlierPasswordHashes: used, ...UNLOCKED };
}
