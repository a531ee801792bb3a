import { eq } from "drizzle-orm";
import { encode } from "next-auth/jwt";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { startSession } from "@/lib/features/accounts/sessions";
import { openInstallation } from "@/lib/platform/installation";
import { cookieSecret, sessionCookie } from "@/lib/web/session-cookie";
import type { Portal } from "./portal";

/** Runs `work` with this process connected to a running portal's database. */
export async function insidePortal<Result>(portal: Portal, work: () => Promise<Result>): Promise<Result> {
  const before = { ...process.env };
  Object.assign(process.env, { MILBENCH_HOME: portal.home, PORT: new URL(portal.url).port });
  const installation = await openInstallation();
  try {
    return await work();
  } finally {
    await installation.close();
    process.env = before;
  }
}

/** The cookie of a new session, made from inside the portal. */
export async function sessionOf(email: string): Promise<string> {
  const user = only(await db().select().from(users).where(eq(users.email, email)));
  const sessionId = await startSession(db(), user, "password", { address: null, noticeAccepted: false });
  const { name } = sessionCookie();
  return `${name}=${await encode({ token: { sessionId }, secret: cookieSecret(), salt: name })}`;
}
