import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { settings } from "@/db/schema/settings";
import { Refusal } from "@/lib/core/errors";
import { environment } from "./environment";
import { withLocks } from "./locks";

const CHECK_SETTING = "secret-check";

export const secretFile = () => path.join(environment().MILBENCH_HOME, "secret");

export function findSecret(): string | undefined {
  const { MILBENCH_SECRET } = environment();
  return (
    MILBENCH_SECRET ?? (existsSync(secretFile()) ? readFileSync(secretFile(), "utf8").trim() : undefined)
  );
}

export function requireSecret(): string {
  const secret = findSecret();
  if (secret) return secret;
  const fix = `Set MILBENCH_SECRET, or put the installation's secret file back at ${secretFile()}.`;
  throw new Refusal("invalid", `The secret that this database was made with is missing. ${fix}`);
}

export function saveSecret(secret: string): void {
  mkdirSync(path.dirname(secretFile()), { recursive: true, mode: 0o700 });
  writeFileSync(secretFile(), `${secret}\n`, { mode: 0o600, flush: true });
}

/** A key of its own for each purpose, all derived from the installation's one secret. */
export function derivedKey(purpose: string): Buffer {
  return Buffer.from(hkdfSync("sha256", requireSecret(), "milbench", purpose, 32));
}

const fingerprint = () => derivedKey(CHECK_SETTING).toString("hex");

/** Refuses a secret other than the database's own. False if the database has none yet. */
export async function matchSecret(): Promise<boolean> {
  const [check] = await db()
    .select({ value: settings.value })
    .from(settings)
    .where(eq(settings.key, CHECK_SETTING));
  if (!check || check.value === fingerprint()) return check !== undefined;
  throw new Refusal(
    "invalid",
    "MILBENCH_SECRET is not the secret that this database was made with, so its stored keys cannot be read. " +
      "Use the value from the `secret` file in the first host's data folder.",
  );
}

/** Makes the secret on the first start, and refuses any later start with another one. */
export async function checkSecret(): Promise<void> {
  if (await matchSecret()) return;
  await withLocks([CHECK_SETTING], async () => {
    if (await matchSecret()) return;
    if (!findSecret()) saveSecret(randomBytes(32).toString("base64url"));
    await db().insert(settings).values({ key: CHECK_SETTING, value: fingerprint() });
  });
}

export function encrypt(text: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", derivedKey("stored keys"), nonce);
  const body = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
}

export function decrypt(stored: string): string {
  const bytes = Buffer.from(stored, "base64");
  const decipher = createDecipheriv("aes-256-gcm", derivedKey("stored keys"), bytes.subarray(0, 12));
  decipher.setAuthTag(bytes.subarray(12, 28));
  return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString("utf8");
}
