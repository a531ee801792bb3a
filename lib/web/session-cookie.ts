import { getToken } from "next-auth/jwt";
import { portalUrl } from "@/lib/platform/environment";
import { derivedKey } from "@/lib/platform/secrets";

let secret: string | undefined;

export function cookieSecret(): string {
  secret ??= derivedKey("session cookies").toString("base64url");
  return secret;
}

export function sessionCookie() {
  const { protocol, port } = new URL(portalUrl());
  const secure = protocol === "https:";
  // Browsers share cookies between the ports of a host, so two portals there need two names.
  const name = `${secure ? "__Host-" : ""}milbench-session${port}`;
  return { name, options: { httpOnly: true, sameSite: "lax", path: "/", secure } as const };
}

/** The cookie holds nothing else: every right is looked up in the database on each call. */
export async function sessionIdOf(headers: Headers): Promise<string | null> {
  const req = { headers: { cookie: headers.get("cookie") ?? "" } };
  const token = await getToken({ req, secret: cookieSecret(), cookieName: sessionCookie().name });
  return typeof token?.sessionId === "string" ? token.sessionId : null;
}

/** Carries a one-time link's code through the visit to the identity provider. */
export function linkCookie() {
  const { name, options } = sessionCookie();
  return { name: name.replace("session", "link"), options };
}
