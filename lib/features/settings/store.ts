import { eq, inArray } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { settings } from "@/db/schema/settings";
import type { Markings, Provider, SignInSettings } from "./schemas";

export interface StoredSettings {
  signIn: SignInSettings;
  markings: Markings;
  /** The origins from which a corpus may fetch documents. */
  documentSites: string[];
  provider: (Provider & { encryptedSecret: string }) | null;
}

const DEFAULTS: StoredSettings = {
  signIn: { passwords: true, policy: "nist", idleMinutes: 15, adminIdleMinutes: 10, sessionHours: 12 },
  markings: { banner: "", bannerColor: "green", consentNotice: "" },
  documentSites: [],
  provider: null,
};

export async function readSettings(tx: Database = db()): Promise<StoredSettings> {
  const rows = await tx
    .select()
    .from(settings)
    .where(inArray(settings.key, Object.keys(DEFAULTS)));
  return { ...DEFAULTS, ...Object.fromEntries(rows.map((row) => [row.key, row.value])) };
}

export async function writeSetting<Key extends keyof StoredSettings>(
  tx: Database,
  key: Key,
  value: StoredSettings[Key],
): Promise<void> {
  if (!value) await tx.delete(settings).where(eq(settings.key, key));
  else
    await tx
      .insert(settings)
      .values({ key, value })
      .onConflictDoUpdate({ target: settings.key, set: { value } });
}
