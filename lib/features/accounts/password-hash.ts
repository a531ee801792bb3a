import { pbkdf2, randomBytes, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";

// PBKDF2 is the one slow hash that FIPS 140 approves. The cost is OWASP's for SHA-512.
const DIGEST = "sha512";
const ROUNDS = 220_000;
const PREFIX = `pbkdf2$${DIGEST}$${ROUNDS}$`;

function derive(password: string, salt: string, rounds: number, digest: string): Promise<Buffer> {
  // The same password may reach us in different Unicode forms from different keyboards.
  return promisify(pbkdf2)(password.normalize("NFKC"), salt, rounds, 64, digest);
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  return `${PREFIX}${salt}$${(await derive(password, salt, ROUNDS, DIGEST)).toString("base64url")}`;
}

/** Takes as long without a hash as with one, so that its speed does not tell who has an account. */
export async function passwordMatches(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, digest = "", rounds, salt = "", hash = ""] = (stored ?? `${PREFIX}no-account-at-all`).split("$");
  const derived = await derive(password, salt, Number(rounds), digest);
  const expected = Buffer.from(hash, "base64url");
  return expected.length === derived.length && timingSafeEqual(expected, derived);
}

export const isOutdated = (stored: string): boolean => !stored.startsWith(PREFIX);
