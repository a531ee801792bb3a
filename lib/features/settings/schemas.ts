import { z } from "zod";
import { ROLES } from "@/lib/core/access/permissions";

export const BANNER_COLORS = ["green", "purple", "blue", "red", "orange", "yellow", "gray"] as const;

const minutes = z.int().min(1).max(1440);

export const signInSettings = z.object({
  passwords: z.boolean(),
  policy: z.enum(["nist", "stig"]),
  idleMinutes: minutes,
  adminIdleMinutes: minutes,
  sessionHours: z.int().min(1).max(720),
});

export const markings = z.object({
  /** Empty for no banner. */
  banner: z
    .string()
    .trim()
    .max(120)
    .regex(/^\P{Cc}*$/u, "Keep the banner to one line."),
  bannerColor: z.enum(BANNER_COLORS),
  /** Empty for no notice. */
  consentNotice: z.string().trim().max(10_000),
});

function isProtected(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return protocol === "https:" || (protocol === "http:" && ["localhost", "127.0.0.1"].includes(hostname));
}

const required = (what: string) => z.string().trim().min(1, `Enter ${what}.`).max(500);

export const provider = z.object({
  label: required("a name for the sign-in button"),
  issuer: required("the issuer's address").refine(isProtected, "Enter an address that starts with https://."),
  clientId: required("the client ID"),
  scopes: required("the scopes").regex(/(^| )openid( |$)/, "The scopes must include openid."),
  groupsClaim: required("the name of the claim"),
  groups: z.array(z.object({ group: required("the group's name"), roles: z.array(z.enum(ROLES)) })).max(200),
});

const site = z
  .string()
  .trim()
  .max(300)
  .transform((text, context) => {
    const url = URL.parse(text.includes("://") ? text : `https://${text}`);
    if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
    context.addIssue(`"${text}" is not a site. Write one a line, without a path, as https://example.org.`);
    return z.NEVER;
  });

export const documentSites = z.object({ sites: z.array(site).max(200) });

export const siteSettings = z.object({
  documentSites: z.array(z.string()),
  signIn: signInSettings,
  markings,
  provider: provider.nullable(),
  /** To register with the identity provider. */
  callbackUrl: z.string(),
});

export type SignInSettings = z.infer<typeof signInSettings>;
export type Markings = z.infer<typeof markings>;
export type Provider = z.infer<typeof provider>;
export type SiteSettings = z.infer<typeof siteSettings>;
