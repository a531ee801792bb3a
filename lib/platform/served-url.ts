import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { settings } from "@/db/schema/settings";
import { portalUrl } from "./environment";

const KEY = "served-url";

/** Notes the portal's address for commands, which are seldom given the settings that it was started with. */
export async function recordServedUrl(): Promise<void> {
  const value = portalUrl();
  await db()
    .insert(settings)
    .values({ key: KEY, value })
    .onConflictDoUpdate({ target: settings.key, set: { value } });
}

export async function recordedUrl(tx: Database): Promise<string | undefined> {
  const [recorded] = await tx.select({ value: settings.value }).from(settings).where(eq(settings.key, KEY));
  return recorded && String(recorded.value);
}

/** The address for a link: where the portal was last started, unless this process is told another. */
export async function servedUrl(tx: Database): Promise<string> {
  if (process.env.MILBENCH_PUBLIC_URL || process.env.PORT) return portalUrl();
  return (await recordedUrl(tx)) ?? portalUrl();
}
