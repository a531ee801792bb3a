import { cookies, headers } from "next/headers";
import NextAuth, { customFetch, type NextAuthConfig } from "next-auth";
import type { OIDCConfig } from "next-auth/providers";
import Credentials from "next-auth/providers/credentials";
import { messageOf, Refusal } from "@/lib/core/errors";
import { providerFetch, signInWithPassword, signInWithProvider } from "@/lib/features/accounts";
import { readSettings, type StoredSettings } from "@/lib/features/settings";
import { portalUrl } from "@/lib/platform/environment";
import { log } from "@/lib/platform/log";
import { decrypt } from "@/lib/platform/secrets";
import { clientAddress } from "./client-address";
import { cookieSecret, linkCookie, sessionCookie } from "./session-cookie";

// Longer than any session can be: the session's row decides when it ends.
const TOKEN_SECONDS = 31 * 86_400;

function oidc(provider: NonNullable<StoredSettings["provider"]>): OIDCConfig<Record<string, unknown>> {
  return {
    id: "oidc",
    type: "oidc",
    name: provider.label,
    issuer: provider.issuer,
    clientId: provider.clientId,
    clientSecret: decrypt(provider.encryptedSecret),
    authorization: { params: { scope: provider.scopes } },
    checks: ["pkce", "state", "nonce"],
    // Asks the userinfo endpoint too, since providers differ on where they put the groups.
    idToken: false,
    [customFetch]: providerFetch,
  };
}

/** next-auth has checked the token by the time this reads it. */
function claimsOf(idToken = ""): Record<string, unknown> {
  return JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString());
}

/** Built for each request, because an administrator can change the settings at any time. */
async function configure(): Promise<NextAuthConfig> {
  // next-auth takes its own address only from here; it must never come from a request's Host header.
  process.env.AUTH_URL = portalUrl();
  const { provider, markings } = await readSettings();
  // No sign-in begins until the notice, if there is one, has been accepted.
  const arrival = { address: clientAddress(await headers()), noticeAccepted: markings.consentNotice !== "" };
  let sessionId: string | undefined;

  const password = Credentials({
    async authorize({ email, password }) {
      sessionId = await signInWithPassword({ email: String(email), password: String(password) }, arrival);
      return {};
    },
  });

  return {
    secret: cookieSecret(),
    trustHost: true,
    session: { strategy: "jwt", maxAge: TOKEN_SECONDS },
    cookies: { sessionToken: sessionCookie() },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: provider ? [password, oidc(provider)] : [password],
    callbacks: {
      async signIn({ account, profile }) {
        if (!provider || account?.type !== "oidc") return sessionId !== undefined;
        const claims = { ...profile, ...claimsOf(account.id_token) };
        const linkCode = (await cookies()).get(linkCookie().name)?.value;
        const result = await signInWithProvider({ issuer: provider.issuer, claims, linkCode }, arrival);
        if ("refused" in result) return `/sign-in?error=${result.refused}`;
        sessionId = result.sessionId;
        return true;
      },
      jwt: () => (sessionId ? { sessionId } : null),
    },
    logger: {
      error(error) {
        const cause = Object(error.cause).err ?? error;
        if (cause instanceof Refusal && cause.code !== "unavailable") return;
        // The database's messages quote values; those of the protocol name only what was wrong.
        log("error", "sign-in", {
          kind: Object(error).type,
          message: "query" in Object(cause) ? undefined : messageOf(cause),
        });
      },
    },
  };
}

export const { handlers, signIn } = NextAuth(configure);
