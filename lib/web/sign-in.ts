import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { AuthError } from "next-auth";
import { z } from "zod";
import type { ActionResult } from "@/lib/core/action-result";
import { Refusal } from "@/lib/core/errors";
import { endSession, redeemLink } from "@/lib/features/accounts";
import { linkRedemption, passwordSignIn } from "@/lib/features/accounts/schemas";
import { readSettings } from "@/lib/features/settings";
import { portalUrl } from "@/lib/platform/environment";
import { resultOf } from "./action";
import { visitor } from "./api";
import { signIn } from "./auth";
import { clientAddress } from "./client-address";
import { localPath } from "./local-path";
import { limitRate } from "./rate-limit";
import { PATH_HEADER } from "./security-headers";
import { linkCookie, sessionCookie } from "./session-cookie";

const LINK_COOKIE_SECONDS = 15 * 60;

/** Another site for the browser to go to. A place on the portal is reached by a redirect. */
export type Destination = ActionResult<{ url: string }>;

const entry = z.object({
  next: z.string().max(2000).optional().catch(undefined),
  noticeAccepted: z.boolean().optional(),
});

/** A server action for the signed-out: checked, counted against its address, and held to the notice. */
function publicAction<Shape extends z.ZodRawShape>(
  shape: Shape,
  work: (input: z.output<z.ZodObject<Shape>>, next: string) => Promise<string>,
) {
  return async (given: z.input<z.ZodObject<Shape>> & z.input<typeof entry>): Promise<Destination> =>
    resultOf(async () => {
      const uncount = limitRate("failed sign-ins", clientAddress(await headers()));
      const { next, noticeAccepted } = parse(entry, given);
      if (!noticeAccepted && (await readSettings()).markings.consentNotice) {
        throw new Refusal("invalid", "Load the page again, and accept the notice first.");
      }
      const url = await work(parse(z.object(shape), given), localPath(next));
      uncount();
      if (url.startsWith("/")) redirect(url);
      return { url };
    });
}

function parse<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const [issue] = error.issues;
  throw new Refusal("invalid", issue?.message ?? "Check what you entered.", {
    details: { field: issue?.path[0] },
  });
}

async function endCurrentSession(): Promise<void> {
  const user = await visitor();
  if (user?.sessionId) await endSession(user, user.sessionId);
}

async function openSession(credentials: { email: string; password: string }): Promise<void> {
  await signIn("credentials", { ...credentials, redirect: false, redirectTo: "/" }).catch((error) => {
    throw error instanceof AuthError ? (error.cause?.err ?? error) : error;
  });
  // next-auth dates its cookie; set again without the date, it ends with the browser.
  const jar = await cookies();
  const { name, options } = sessionCookie();
  jar.set(name, jar.get(name)?.value ?? "", options);
}

export const enterWithPassword = publicAction(passwordSignIn.shape, async (credentials, next) => {
  try {
    await openSession(credentials);
    return next;
  } catch (error) {
    if (error instanceof Refusal && error.details.linkCode)
      return `/welcome/${error.details.linkCode}?expired=1`;
    throw error;
  }
});

export const enterWithLink = publicAction(linkRedemption.shape, async (given, next) => {
  const email = await redeemLink(given, clientAddress(await headers()));
  await openSession({ email, password: given.password });
  return next;
});

export const enterWithProvider = publicAction(
  { linkCode: z.string().max(100).optional() },
  async ({ linkCode }, next) => {
    const request = await headers();
    // The provider returns to the public address, so the cookies for this visit must be set there.
    if (request.get("origin") !== new URL(portalUrl()).origin)
      return portalUrl() + localPath(request.get(PATH_HEADER));
    const { name, options } = linkCookie();
    (await cookies()).set(name, linkCode ?? "", { ...options, maxAge: linkCode ? LINK_COOKIE_SECONDS : 0 });
    const url = String(await signIn("oidc", { redirect: false, redirectTo: next }));
    if (URL.canParse(url) && /^https?:/.test(url) && new URL(url).searchParams.has("state")) return url;
    throw new Refusal(
      "unavailable",
      "The identity provider does not answer. Try again, or tell an administrator.",
    );
  },
);

export async function leave(): Promise<void> {
  await endCurrentSession();
  const { name, options } = sessionCookie();
  (await cookies()).set(name, "", { ...options, maxAge: 0 });
  redirect("/sign-in?ended=sign-out");
}
