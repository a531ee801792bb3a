import type { NextRequest } from "next/server";
import { db } from "@/db/client";
import { PROVIDER_REFUSALS } from "@/lib/features/accounts/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { portalUrl } from "@/lib/platform/environment";
import { handlers } from "./auth";
import { clientAddress } from "./client-address";
import { limitRate } from "./rate-limit";
import { sessionCookie } from "./session-cookie";

/** Where the identity provider sends the browser back to: the only route of next-auth that is served. */
export async function serveProviderCallback(request: NextRequest): Promise<Response> {
  const address = clientAddress(request.headers);
  let uncount: () => void;
  try {
    uncount = limitRate("failed sign-ins", address);
  } catch {
    return new Response(null, { status: 302, headers: { location: `${portalUrl()}/sign-in?error=rate` } });
  }
  const answer = await handlers.GET(request);
  const headers = new Headers(answer.headers);
  const isSession = (cookie: string) => cookie.startsWith(`${sessionCookie().name}=`);
  const cookies = answer.headers.getSetCookie();
  headers.delete("set-cookie");
  // next-auth dates its cookie; without the date it ends with the browser.
  for (const cookie of cookies)
    headers.append("set-cookie", isSession(cookie) ? cookie.replace(/; Expires=[^;]+/i, "") : cookie);
  const error = new URL(headers.get("location") ?? "/", portalUrl()).searchParams.get("error") ?? "";
  if (cookies.some(isSession)) uncount();
  else if (!Object.hasOwn(PROVIDER_REFUSALS, error)) {
    const details = { method: "oidc", reason: "the exchange with the provider failed" };
    await recordAudit(
      db(),
      { kind: "other", name: "unknown", address },
      { action: "session.sign-in", outcome: "refused", details },
    );
  }
  return new Response(null, { status: 302, headers });
}
